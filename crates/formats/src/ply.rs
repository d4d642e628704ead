//! PLY: point clouds in, and points or polygons out.

use std::io::{self, Write};

use ply_rs::parser::{Parser, Reader};
use ply_rs::ply::{
    Addable, ElementDef, Encoding, Header, Property, PropertyAccess, PropertyAccessResult,
    PropertyDef, PropertyType, ScalarType,
};
use ply_rs::writer::Writer;

use crate::error::{Error, Result, contain_panics, invalid};
use crate::source::Source;
use crate::text::{self, Dialect, Lines};
use crate::window::{MAX_SPAN, Window};

const AXES: [&str; 3] = ["x", "y", "z"];
const END_OF_HEADER: &str = "end_header";

struct Vertex([f64; 3]);

impl PropertyAccess for Vertex {
    fn new() -> Self {
        Self([0.0; 3])
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let Some(axis) = axis_of(name) else { return PropertyAccessResult::Ignored };
        self.0[axis] = match property {
            Property::Char(value) => value.into(),
            Property::UChar(value) => value.into(),
            Property::Short(value) => value.into(),
            Property::UShort(value) => value.into(),
            Property::Int(value) => value.into(),
            Property::UInt(value) => value.into(),
            Property::Float(value) => value.into(),
            Property::Double(value) => value,
            _ => return PropertyAccessResult::UnsupportedType,
        };
        PropertyAccessResult::Set
    }

    fn get_double(&self, name: &str) -> Option<f64> {
        axis_of(name).map(|axis| self.0[axis])
    }
}

fn axis_of(name: &str) -> Option<usize> {
    AXES.iter().position(|axis| axis.eq_ignore_ascii_case(name))
}

pub(crate) fn read_points(source: &Source) -> Result<Vec<[f64; 3]>> {
    source.scan(|window| {
        let header = read_header(window)?;
        match header.encoding {
            Encoding::Ascii => text::parse(window, |lines| read_text(&header, lines)),
            _ => contain_panics(|| read_binary(&header, window)),
        }
    })
}

/// `ply-rs` refuses blank lines, some comments, and names such as `scalar_Roughness_(0.1)`.
fn read_header(window: &mut Window) -> Result<Header> {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || character.is_whitespace();
    let mut header = String::new();
    while let Some(len) = window.next_line_len()? {
        let line = String::from_utf8_lossy(window.advance(len));
        let line = line.split(" #").next().unwrap_or_default().trim();
        let is_last = line == END_OF_HEADER;
        if line.starts_with("property") {
            header += &(line.replace(|character| !is_plain(character), "_") + "\n");
        } else if !line.is_empty() && !line.starts_with("comment") && !line.starts_with('#') {
            header.extend([line, "\n"]);
        }
        if !header.is_empty() && !header.starts_with("ply") {
            return Err(invalid!("not a PLY file: it does not start with `ply`"));
        } else if header.len() > MAX_SPAN {
            return Err(invalid!("it has no `{END_OF_HEADER}` in its first 1 MB"));
        } else if is_last {
            window.skip_line()?;
            break;
        }
    }
    Parser::<Vertex>::new().read_ply_header(&mut header.as_bytes()).map_err(undecodable)
}

fn undecodable(error: ply_rs::parser::ParseError) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::Cut,
        // What follows is the state of its grammar.
        _ => Error::undecodable("PLY", error.to_string().split("Error:").next().unwrap_or("")),
    }
}

/// Where the vertices are among the elements, and x, y and z among their properties.
fn locate_coordinates(header: &Header) -> Result<(usize, [usize; 3])> {
    let (place, _, vertex) =
        header.elements.get_full("vertex").ok_or_else(|| invalid!("it has no `vertex` element"))?;
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let column = vertex.properties.keys().position(|name| axis_of(name) == Some(axis));
        column.ok_or_else(|| invalid!("its vertices have no property `{}`", AXES[axis]))
    });
    Ok((place, [x?, y?, z?]))
}

fn read_binary(header: &Header, body: &mut Window) -> Result<Vec<[f64; 3]>> {
    let (place, _) = locate_coordinates(header)?;
    let (parser, mut reader) = (Parser::<Vertex>::new(), Reader::new(&mut *body));
    let mut vertices = Vec::new();
    // An element without properties takes no bytes, so the file would not bound its count.
    for element in header.elements.values().take(place + 1).filter(|it| !it.properties.is_empty()) {
        vertices =
            parser.read_payload_for_element(&mut reader, element, header).map_err(undecodable)?;
    }
    let is_last = header.elements.values().skip(place + 1).all(|element| element.count == 0);
    if is_last && body.skip_blanks()? {
        return Err(invalid!("more follows the {} vertices that it declares", vertices.len()));
    }
    Ok(vertices.into_iter().map(|Vertex(point)| point).collect())
}

/// `ply-rs` refuses text rows with `.5`, or with `nan` in a column that is not wanted.
fn read_text(header: &Header, lines: &mut Lines) -> Result<Vec<[f64; 3]>> {
    let (place, columns) = locate_coordinates(header)?;
    let ElementDef { count, properties, .. } = &header.elements[place];
    let first_list =
        properties.values().position(|it| matches!(it.data_type, PropertyType::List(..)));
    if first_list.is_some_and(|list| columns.iter().any(|&column| column >= list)) {
        return Err(invalid!("a list among or before a vertex's coordinates is not supported"));
    }

    let rows_of = |elements| {
        let counts = header.elements.values().take(elements).map(|element| element.count);
        counts.fold(0, usize::saturating_add)
    };
    let declared = rows_of(usize::MAX);
    let mismatch = |found| invalid!("its header declares {declared} rows, but {found} follow");
    lines.counted(declared, mismatch, |lines| {
        lines.skip(rows_of(place))?;
        let dialect = Dialect::of(&lines.sample(*count)?, None);
        lines.parse(*count, dialect, |row| match (row.fields.len(), properties.len()) {
            (found, declared) if found != declared && first_list.is_none() => {
                Err(row.error(format!("it has {found} columns, but a vertex has {declared}")))
            }
            _ => row.point(columns).map(Some),
        })
    })
}

/// Writes the header and the points. The rows of `faces` are the caller's to write next.
pub(crate) fn write_points(
    out: &mut impl Write,
    points: &[[f64; 3]],
    faces: Option<&ElementDef>,
) -> io::Result<()> {
    let coordinates = AXES.map(|axis| (axis, PropertyType::Scalar(ScalarType::Double)));
    let vertex = element("vertex", points.len(), coordinates);
    let mut header = Header { encoding: Encoding::BinaryLittleEndian, ..Header::new() };
    [&vertex].into_iter().chain(faces).for_each(|element| header.elements.add(element.clone()));
    let writer = Writer::new();
    writer.write_header(out, &header)?;
    points.iter().try_for_each(|&point| {
        writer.write_little_endian_element(out, &Vertex(point), &vertex).map(drop)
    })
}

pub(crate) fn element<const N: usize>(
    name: &str,
    count: usize,
    properties: [(&str, PropertyType); N],
) -> ElementDef {
    let mut element = ElementDef { count, ..ElementDef::new(name.into()) };
    for (name, data_type) in properties {
        element.properties.add(PropertyDef::new(name.into(), data_type));
    }
    element
}
