//! Gmsh's `.msh`, in versions 2.2 and 4.1. `mshio` reads neither 2.2 nor `$NodeData`.

use super::cells::{Mesh, not_a_tet};
use super::field::FieldSearch;
use super::numbering::Numbering;
use crate::error::{Error, Result, invalid};
use crate::raster::{Kind, SampleType};
use crate::scanner::{DOUBLE, Encoding, INT, Scanner};
use crate::window::Window;

/// Element types up to the fifth order, each with its number of nodes.
#[rustfmt::skip]
const POINTS_LINES_AND_FACES: [(usize, usize); 23] = [
    (15, 1), (1, 2), (8, 3), (26, 4), (27, 5), (28, 6),
    (2, 3), (9, 6), (20, 9), (21, 10), (22, 12), (23, 15), (24, 15), (25, 21),
    (3, 4), (10, 9), (16, 8), (36, 16), (37, 25), (38, 36), (39, 12), (40, 16), (41, 20),
];
const TETS: [(usize, usize); 8] =
    [(4, 4), (11, 10), (29, 20), (30, 35), (31, 56), (32, 22), (33, 28), (137, 16)];

#[derive(Clone, Copy)]
struct ElementType {
    is_tet: bool,
    nodes: usize,
}

pub(super) fn read(window: &mut Window, field: &mut FieldSearch) -> Result<Mesh> {
    let mut reader = Reader::open(window)?;
    while let Some(word) = reader.scanner.next_keyword(|byte| byte == b'$')? {
        let section = word.trim_start_matches('$');
        let end = format!("$End{section}");
        reader.scanner.skip_line()?;
        match section {
            "Nodes" | "ParametricNodes" => reader.read_nodes(section != "Nodes")?,
            "Elements" if reader.has_blocks => reader.read_element_blocks()?,
            "Elements" => reader.read_element_list()?,
            "NodeData" if field.is_active() => reader.read_node_data(field)?,
            _ => reader.skip_to(&end)?,
        }
        reader.scanner.expect(&end)?;
    }
    if reader.field_step.is_some() {
        reader.field_values.resize(reader.numbers.len(), None);
        let values = reader.field_values.iter().zip(&reader.numbers).map(|(value, number)| {
            value.ok_or_else(|| invalid!("the field has no value for node {number}"))
        });
        field.values = values.collect::<Result<_>>()?;
    }
    Ok(reader.mesh)
}

struct Reader<'a, 'b> {
    scanner: Scanner<'a, 'b>,
    /// Version 4 groups nodes and elements in a block for each entity of the model.
    has_blocks: bool,
    /// The type of the numbers of nodes and elements.
    size: SampleType,
    mesh: Mesh,
    numbers: Vec<usize>,
    numbering: Numbering,
    /// The time step of the wanted field, which may come in several parts.
    field_step: Option<usize>,
    field_values: Vec<Option<f64>>,
}

impl<'a, 'b> Reader<'a, 'b> {
    fn open(window: &'a mut Window<'b>) -> Result<Self> {
        if !window.skip_to("$MeshFormat")? {
            return Err(invalid!("not a Gmsh file: it has no $MeshFormat"));
        }
        let mut scanner = Scanner::new(window, Encoding::Text);
        scanner.skip_line()?;
        let has_blocks = match scanner.word()?.as_str() {
            "2" | "2.0" | "2.1" | "2.2" => false,
            "4.1" => true,
            other => return Err(scanner.unexpected(other, "version 2.2 or 4.1")),
        };
        let is_binary = scanner.count()? != 0;
        let size = match (has_blocks, scanner.count()?) {
            (true, bytes @ (4 | 8)) => SampleType::new(Kind::Unsigned, bytes),
            (_, bytes) if bytes == 8 || !is_binary => INT,
            (_, bytes) => return Err(scanner.error(format!("a data size of {bytes} is not read"))),
        };
        if is_binary {
            scanner.skip_line()?;
            scanner.detect_byte_order()?;
        }
        scanner.expect("$EndMeshFormat")?;
        Ok(Self {
            scanner,
            has_blocks,
            size,
            mesh: Mesh::default(),
            numbers: Vec::new(),
            numbering: Numbering::new(&[])?,
            field_step: None,
            field_values: Vec::new(),
        })
    }

    fn skip_to(&mut self, end: &str) -> Result<()> {
        if self.scanner.window.skip_to(end)? { Ok(()) } else { Err(Error::Cut) }
    }

    fn read_nodes(&mut self, is_parametric: bool) -> Result<()> {
        if self.has_blocks {
            self.read_blocks("nodes", Self::read_node_block)?;
        } else {
            self.read_node_list(is_parametric)?;
        }
        self.numbering = Numbering::new(&self.numbers)?;
        Ok(())
    }

    fn read_node_list(&mut self, is_parametric: bool) -> Result<()> {
        let count = self.scanner.count()?;
        self.scanner.skip_line()?;
        for _ in 0..count {
            self.numbers.push(self.scanner.index(INT)?);
            self.mesh.vertices.push(self.scanner.point(DOUBLE)?);
            if is_parametric {
                let dimension = self.scanner.index(INT)?;
                self.scanner.skip(INT, 1)?;
                self.scanner.skip(DOUBLE, if dimension < 3 { dimension } else { 0 })?;
            }
        }
        self.scanner.end_rows(count, "nodes")
    }

    /// `read_block` is given a block's dimension, the kind of its rows and their number.
    fn read_blocks(
        &mut self,
        things: &str,
        read_block: impl Fn(&mut Self, usize, usize, usize) -> Result<()>,
    ) -> Result<()> {
        let (blocks, declared) = (self.scanner.index(self.size)?, self.scanner.index(self.size)?);
        let (header, mut found) = (self.scanner.place(), 0);
        self.scanner.skip(self.size, 2)?;
        for _ in 0..blocks {
            let dimension = self.scanner.index(INT)?;
            self.scanner.skip(INT, 1)?;
            let (kind, count) = (self.scanner.index(INT)?, self.scanner.index(self.size)?);
            read_block(self, dimension, kind, count)?;
            found += count;
        }
        if found != declared {
            return Err(header.error(format!("it declares {declared} {things}, but has {found}")));
        }
        self.scanner.end_rows(declared, things)
    }

    fn read_node_block(&mut self, dimension: usize, parametric: usize, count: usize) -> Result<()> {
        for _ in 0..count {
            self.numbers.push(self.scanner.index(self.size)?);
        }
        for _ in 0..count {
            self.mesh.vertices.push(self.scanner.point(DOUBLE)?);
            self.scanner.skip(DOUBLE, if parametric == 0 { 0 } else { dimension })?;
        }
        Ok(())
    }

    fn read_element_blocks(&mut self) -> Result<()> {
        self.read_blocks("elements", |reader, _, code, count| {
            (0..count).try_for_each(|_| {
                let element_type = reader.element_type(code)?;
                reader.scanner.index(reader.size)?;
                reader.read_element(element_type)
            })
        })
    }

    fn read_element_list(&mut self) -> Result<()> {
        let count = self.scanner.count()?;
        self.scanner.skip_line()?;
        let mut left = count;
        while left > 0 {
            // Text has a number, a type and a count of tags on each row. Binary has a type, a count
            // of rows and a count of tags before each run of rows, which start with their numbers.
            let [first, second, tags] = [(); 3].map(|()| self.scanner.index(INT));
            let (code, rows, unread) = match self.scanner.encoding {
                Encoding::Text => (first.and(second)?, 1, tags?),
                _ => (first?, second?, tags? + 1),
            };
            let element_type = self.element_type(code)?;
            let too_many = || self.scanner.error(format!("it has more than {count} elements"));
            left = left.checked_sub(rows).ok_or_else(too_many)?;
            for _ in 0..rows {
                self.scanner.skip(INT, unread)?;
                self.read_element(element_type)?;
            }
        }
        // Version 2 repeats an element for each physical group that it is in.
        self.mesh.tets.dedup();
        self.scanner.end_rows(count, "elements")
    }

    fn element_type(&self, code: usize) -> Result<ElementType> {
        let among = |types: &[(usize, usize)], is_tet| {
            let found = types.iter().find(|(known, _)| *known == code);
            found.map(|&(_, nodes)| ElementType { is_tet, nodes })
        };
        among(&TETS, true).or_else(|| among(&POINTS_LINES_AND_FACES, false)).ok_or_else(|| {
            self.scanner.error(match code {
                5 | 12 | 17 | 92..=105 => not_a_tet("hexahedron"),
                6 | 13 | 18 | 90 | 91 | 106..=117 => not_a_tet("prism"),
                7 | 14 | 19 | 118..=131 => not_a_tet("pyramid"),
                35 => not_a_tet("polyhedron"),
                _ => format!("elements of type {code} are not supported"),
            })
        })
    }

    fn read_element(&mut self, ElementType { is_tet, nodes }: ElementType) -> Result<()> {
        if is_tet {
            let tet = [self.node()?, self.node()?, self.node()?, self.node()?];
            self.mesh.tets.push(tet);
        }
        self.scanner.skip(self.size, if is_tet { nodes - 4 } else { nodes })
    }

    fn node(&mut self) -> Result<u32> {
        self.node_stored_as(self.size)
    }

    fn node_stored_as(&mut self, stored: SampleType) -> Result<u32> {
        let number = self.scanner.index(stored)?;
        self.numbering.place(number).map_err(|cause| self.scanner.error(cause))
    }

    /// A count and as many lines, which are text even in a binary file. Three of them matter.
    fn read_tags(&mut self) -> Result<Vec<String>> {
        let count = self.scanner.count()?;
        self.scanner.skip_line()?;
        let mut tags = Vec::new();
        for _ in 0..count {
            if !self.scanner.window.skip_blanks()? {
                return Err(Error::Cut);
            }
            tags.push(self.scanner.line()?.trim_matches('"').to_owned());
            tags.truncate(3);
        }
        Ok(tags)
    }

    fn read_node_data(&mut self, field: &mut FieldSearch) -> Result<()> {
        let (strings, _reals, integers) = (self.read_tags()?, self.read_tags()?, self.read_tags()?);
        let integers: Vec<usize> = integers.iter().map_while(|tag| tag.parse().ok()).collect();
        let [step, components, count, ..] = integers[..] else {
            return Err(self.scanner.error("$NodeData lacks its time step, components or count"));
        };
        let name = strings.first().map_or("", String::as_str);
        if !field.offer(name, components) {
            return self.skip_to("$EndNodeData");
        }
        if *self.field_step.get_or_insert(step) != step {
            return Err(invalid!("the field {name:?} has several time steps: save only one"));
        }
        self.field_values.resize(self.numbers.len(), None);
        for _ in 0..count {
            let place = self.node_stored_as(INT)? as usize;
            let value = self.scanner.finite(DOUBLE)?;
            if self.field_values[place].replace(value).is_some_and(|earlier| earlier != value) {
                return Err(self.scanner.error(format!("a node has two values of {name:?}")));
            }
        }
        self.scanner.end_rows(count, "values")
    }
}
