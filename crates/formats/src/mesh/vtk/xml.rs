//! The structure of a `.vtu` file: pieces, each with its points, cells and fields.

use roxmltree::{Document, Node};

use super::arrays::{Arrays, count};
use super::{Cells, markup};
use crate::error::{Error, Result, invalid};
use crate::mesh::cells::Mesh;
use crate::mesh::field::FieldSearch;
use crate::numbers;
use crate::window::Window;

pub(in crate::mesh) fn read(window: &mut Window, field: &mut FieldSearch) -> Result<Mesh> {
    let markup = markup::read(window)?;
    let markup = encoding_rs::UTF_8.decode_without_bom_handling(&markup).0;
    let document = Document::parse(&markup).map_err(|error| match error {
        roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => Error::Cut,
        error => Error::undecodable("VTU", error),
    })?;
    let root = document.root_element();
    let mut arrays = Arrays::new(root, window)?;

    let mut mesh = Mesh::default();
    for piece in children(child(root, "UnstructuredGrid")?, "Piece") {
        let points = count(piece, "NumberOfPoints")?;
        if points == 0 {
            continue;
        }
        let array = child(child(piece, "Points")?, "DataArray")?;
        let coordinates = arrays.read(array, Some(points.saturating_mul(3)))?;
        numbers::check_finite(&coordinates, 3, "point")?;
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend(coordinates.as_chunks().0);
        let tets = read_cells(piece, &mut arrays)?.tets(points)?;
        mesh.tets.extend(tets.iter().map(|tet| tet.map(|corner| first.saturating_add(corner))));

        for array in children(piece, "PointData").flat_map(|data| children(data, "DataArray")) {
            let components = count(array, "NumberOfComponents").unwrap_or(1);
            if field.offer(array.attribute("Name").unwrap_or_default(), components) {
                field.values.extend(arrays.read(array, Some(points))?);
            }
        }
    }
    Ok(mesh)
}

fn read_cells(piece: Node, arrays: &mut Arrays) -> Result<Cells> {
    let cells = count(piece, "NumberOfCells")?;
    if cells == 0 {
        return Ok(Cells::default());
    }
    let mut read = |name, len| {
        let mut all = children(child(piece, "Cells")?, "DataArray");
        let array = all.find(|array| array.attribute("Name") == Some(name));
        arrays.read(array.ok_or_else(|| invalid!("its cells have no array {name:?}"))?, len)
    };
    Ok(Cells {
        types: read("types", Some(cells))?,
        ends: read("offsets", Some(cells))?,
        connectivity: read("connectivity", None)?,
    })
}

fn children<'a, 'b>(parent: Node<'a, 'b>, tag: &'a str) -> impl Iterator<Item = Node<'a, 'b>> {
    parent.children().filter(move |node| node.has_tag_name(tag))
}

fn child<'a, 'b>(parent: Node<'a, 'b>, tag: &'a str) -> Result<Node<'a, 'b>> {
    let missing = || invalid!("its <{}> has no <{tag}>", parent.tag_name().name());
    children(parent, tag).next().ok_or_else(missing)
}
