//! Writes binary PLY.

use std::io::{self, Write};

use ply_rs::ply::{Addable, ElementDef, Encoding, Header, PropertyDef, PropertyType, ScalarType};
use ply_rs::writer::Writer;

use super::vertex::{AXES, Vertex};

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
