//! PLY: points and polygons, in and out.

mod face;
mod header;
mod vertex;
mod write;

use ply_rs::parser::{Parser, Reader};
use ply_rs::ply::{ElementDef, Encoding, Header, PropertyAccess};

use self::face::Face;
use self::vertex::Vertex;
pub(crate) use self::write::{element, write_points};
use crate::error::{Result, contain_panics, invalid};
use crate::source::Source;
use crate::surface::faces::Faces;
use crate::text::{self, Lines};
use crate::window::Window;

/// The places of what is wanted among the elements, and of x, y and z in a vertex.
struct Wanted {
    vertices: usize,
    columns: [usize; 3],
    faces: Option<usize>,
}

pub(crate) fn read_points(source: &Source) -> Result<Vec<[f64; 3]>> {
    read(source, |_| Ok(None)).map(|faces| faces.vertices)
}

pub(crate) fn read_faces(source: &Source) -> Result<Faces> {
    read(source, |header| face::locate(header).map(Some))
}

fn read(source: &Source, locate_faces: fn(&Header) -> Result<Option<usize>>) -> Result<Faces> {
    source.scan(|window| {
        let header = header::read(window)?;
        let (vertices, columns) = vertex::locate(&header)?;
        let wanted = Wanted { vertices, columns, faces: locate_faces(&header)? };
        match header.encoding {
            Encoding::Ascii => text::parse(window, |lines| read_text(&header, &wanted, lines)),
            _ => contain_panics(|| read_binary(&header, &wanted, window)),
        }
    })
}

fn read_text(header: &Header, wanted: &Wanted, lines: &mut Lines) -> Result<Faces> {
    let declared = header.elements.values().map(|it| it.count).fold(0, usize::saturating_add);
    let mismatch = |found| invalid!("its header declares {declared} rows, but {found} follow");
    lines.counted(declared, mismatch, |lines| {
        let mut faces = Faces::default();
        for (place, element) in header.elements.values().enumerate() {
            if place == wanted.vertices {
                faces.vertices = vertex::read_text(element, wanted.columns, lines)?;
            } else if Some(place) == wanted.faces {
                faces.polygons = face::read_text(element, lines)?;
            } else {
                lines.skip(element.count)?;
            }
        }
        Ok(faces)
    })
}

fn read_binary(header: &Header, wanted: &Wanted, body: &mut Window) -> Result<Faces> {
    let (mut faces, last) = (Faces::default(), wanted.vertices.max(wanted.faces.unwrap_or(0)));
    for (place, element) in header.elements.values().enumerate().take(last + 1) {
        if place == wanted.vertices {
            faces.vertices = read_rows(header, element, body, |Vertex(point)| point)?;
        } else if Some(place) == wanted.faces {
            faces.polygons = read_rows(header, element, body, |Face(corners)| corners)?;
        } else if !element.properties.is_empty() {
            // One without properties takes no bytes, so the file would not bound its count.
            read_rows(header, element, body, |Vertex(_)| ())?;
        }
    }
    let is_last = header.elements.values().skip(last + 1).all(|element| element.count == 0);
    if is_last && body.skip_blanks()? {
        let things = if last == wanted.vertices { "vertices" } else { "faces" };
        let count = header.elements[last].count;
        return Err(invalid!("more follows the {count} {things} that it declares"));
    }
    Ok(faces)
}

fn read_rows<E: PropertyAccess, T>(
    header: &Header,
    element: &ElementDef,
    body: &mut Window,
    unwrap: impl Fn(E) -> T,
) -> Result<Vec<T>> {
    let rows = Parser::new().read_payload_for_element(&mut Reader::new(body), element, header);
    Ok(rows.map_err(header::undecodable)?.into_iter().map(unwrap).collect())
}
