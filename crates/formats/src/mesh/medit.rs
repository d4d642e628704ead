//! Medit's `.mesh`, and `.meshb`, which has the same sections under numbers instead of keywords.

use super::cells::{Mesh, not_a_tet};
use crate::error::{Result, invalid};
use crate::raster::{Kind, SampleType};
use crate::scanner::{DOUBLE, Encoding, INT, Place, Scanner};
use crate::window::Window;

#[derive(Clone, Copy)]
enum Section {
    Dimension,
    Vertices,
    Tets { nodes: usize },
    Solids(&'static str),
    End,
}

const SECTIONS: [(&str, usize, Section); 19] = [
    ("Dimension", 3, Section::Dimension),
    ("Vertices", 4, Section::Vertices),
    ("Tetrahedra", 8, Section::Tets { nodes: 4 }),
    ("TetrahedraP2", 30, Section::Tets { nodes: 10 }),
    ("TetrahedraP3", 96, Section::Tets { nodes: 20 }),
    ("TetrahedraP4", 97, Section::Tets { nodes: 35 }),
    ("Prisms", 9, Section::Solids("prism")),
    ("PrismsP2", 86, Section::Solids("prism")),
    ("PrismsP3", 102, Section::Solids("prism")),
    ("PrismsP4", 103, Section::Solids("prism")),
    ("Hexahedra", 10, Section::Solids("hexahedron")),
    ("HexahedraQ2", 33, Section::Solids("hexahedron")),
    ("HexahedraQ3", 98, Section::Solids("hexahedron")),
    ("HexahedraQ4", 99, Section::Solids("hexahedron")),
    ("Pyramids", 49, Section::Solids("pyramid")),
    ("PyramidsP2", 87, Section::Solids("pyramid")),
    ("PyramidsP3", 100, Section::Solids("pyramid")),
    ("PyramidsP4", 101, Section::Solids("pyramid")),
    ("End", 54, Section::End),
];

pub(super) fn read(window: &mut Window) -> Result<Mesh> {
    let is_binary = matches!(window.fill(1)?, [0 | 1, ..]);
    let mut reader = Reader {
        scanner: Scanner::new(window, Encoding::Text),
        integer: INT,
        float: DOUBLE,
        mesh: Mesh::default(),
        highest_corner: None,
    };
    if is_binary { reader.read_binary() } else { reader.read_text() }?;
    let count = reader.mesh.vertices.len();
    match reader.highest_corner {
        Some((corner, place)) if corner > count => Err(place.error(format!(
            "there is no vertex {corner}: the {count} vertices are numbered from 1"
        ))),
        _ => Ok(reader.mesh),
    }
}

struct Reader<'a, 'b> {
    scanner: Scanner<'a, 'b>,
    integer: SampleType,
    float: SampleType,
    mesh: Mesh,
    /// Checked last, since the tets may come before the vertices.
    highest_corner: Option<(usize, Place)>,
}

impl Reader<'_, '_> {
    fn read_text(&mut self) -> Result<()> {
        if !self.scanner.accept("MeshVersionFormatted")? {
            return Err(invalid!("not a Medit file: it does not start with MeshVersionFormatted"));
        }
        self.scanner.count()?;
        // The words of any other section are passed over one by one.
        while let Some(word) = self.scanner.next_keyword(|byte| byte.is_ascii_alphabetic())? {
            let is_this = |name: &str| name.eq_ignore_ascii_case(&word);
            match SECTIONS.iter().find(|(name, ..)| is_this(name)) {
                Some((.., Section::End)) => break,
                Some(&(.., section)) => self.read_section(section)?,
                None if is_this("Pentahedra") => self.read_section(Section::Solids("prism"))?,
                None if is_this("Hexaedra") => self.read_section(Section::Solids("hexahedron"))?,
                None if word.starts_with("Tetrahedra") && word.ends_with("Ordering") => {
                    return Err(self.scanner.error(format!("{word} is not supported")));
                }
                None => {}
            }
        }
        Ok(())
    }

    fn read_binary(&mut self) -> Result<()> {
        self.scanner.detect_byte_order()?;
        let version = self.scanner.index(INT)?;
        if !(1..=4).contains(&version) {
            return Err(invalid!("version {version} of .meshb is not supported"));
        }
        let wide_from = |first, kind| SampleType::new(kind, if version < first { 4 } else { 8 });
        self.float = wide_from(2, Kind::Float);
        self.integer = wide_from(4, Kind::Signed);
        loop {
            let code = self.scanner.index(INT)?;
            let section = SECTIONS.iter().find(|(_, known, _)| *known == code);
            if let Some((.., Section::End)) = section {
                return Ok(());
            }
            let next = self.scanner.index(wide_from(3, Kind::Unsigned))?;
            if let Some(&(.., section)) = section {
                self.read_section(section)?;
            }
            match next.checked_sub(self.scanner.window.offset()) {
                Some(gap) => self.scanner.skip_bytes(gap)?,
                None if next == 0 => return Ok(()),
                None => return Err(self.scanner.error("a section runs into the next")),
            }
        }
    }

    fn read_section(&mut self, section: Section) -> Result<()> {
        let stored = if matches!(section, Section::Dimension) { INT } else { self.integer };
        let count = self.scanner.index(stored)?;
        match section {
            Section::Dimension if count != 3 => {
                Err(self.scanner.error(format!("the mesh has {count} dimensions, not 3")))
            }
            Section::Vertices if !self.mesh.vertices.is_empty() => {
                Err(self.scanner.error("it has a second list of vertices"))
            }
            Section::Vertices => self.read_rows(count, "vertices", |reader| {
                reader.mesh.vertices.push(reader.scanner.point(reader.float)?);
                Ok(())
            }),
            Section::Tets { nodes } => self.read_rows(count, "tets", |reader| {
                let tet = [reader.corner()?, reader.corner()?, reader.corner()?, reader.corner()?];
                reader.mesh.tets.push(tet);
                reader.scanner.skip(reader.integer, nodes - 4)
            }),
            Section::Solids(shape) if count > 0 => Err(self.scanner.error(not_a_tet(shape))),
            _ => Ok(()),
        }
    }

    /// Each row ends with a reference number, which `read_row` leaves.
    fn read_rows(
        &mut self,
        count: usize,
        things: &str,
        read_row: impl Fn(&mut Self) -> Result<()>,
    ) -> Result<()> {
        for _ in 0..count {
            read_row(self)?;
            if self.scanner.number(self.integer)?.fract() != 0.0 {
                return Err(self.scanner.error("a row must end with a whole reference number"));
            }
        }
        self.scanner.end_rows(count, things)
    }

    fn corner(&mut self) -> Result<u32> {
        let corner = self.scanner.index(self.integer)?;
        if self.highest_corner.is_none_or(|(highest, _)| corner > highest) {
            self.highest_corner = Some((corner, self.scanner.place()));
        }
        let zero = || self.scanner.error("there is no vertex 0: they are numbered from 1");
        Ok(corner.checked_sub(1).ok_or_else(zero)? as u32)
    }
}
