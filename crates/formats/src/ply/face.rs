//! The `face` element of a PLY file.

use ply_rs::ply::{
    ElementDef, Header, Property, PropertyAccess, PropertyAccessResult, PropertyType,
};

use crate::error::{Result, invalid};
use crate::text::{Dialect, Lines};

pub(super) struct Face(pub(super) Vec<u32>);

impl PropertyAccess for Face {
    fn new() -> Self {
        Self(Vec::new())
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        if !names_corners(name) {
            return PropertyAccessResult::Ignored;
        }
        self.0 = match property {
            Property::ListChar(list) => indices(list),
            Property::ListUChar(list) => indices(list),
            Property::ListShort(list) => indices(list),
            Property::ListUShort(list) => indices(list),
            Property::ListInt(list) => indices(list),
            Property::ListUInt(list) => list,
            _ => return PropertyAccessResult::UnsupportedType,
        };
        PropertyAccessResult::Set
    }
}

/// A negative index becomes one that no vertex has.
fn indices<T: TryInto<u32>>(list: Vec<T>) -> Vec<u32> {
    list.into_iter().map(|index| index.try_into().unwrap_or(u32::MAX)).collect()
}

fn names_corners(name: &str) -> bool {
    ["vertex_indices", "vertex_index"].iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Where the faces are among the elements.
pub(super) fn locate(header: &Header) -> Result<usize> {
    let (place, _, face) = (header.elements.get_full("face"))
        .ok_or_else(|| invalid!("it has no `face` element, so it is not a surface"))?;
    let mut lists =
        face.properties.values().filter(|it| matches!(it.data_type, PropertyType::List(..)));
    if lists.any(|list| names_corners(&list.name)) {
        Ok(place)
    } else {
        Err(invalid!("its faces have no list `vertex_indices`"))
    }
}

pub(super) fn read_text(element: &ElementDef, lines: &mut Lines) -> Result<Vec<Vec<u32>>> {
    lines.parse(element.count, Dialect::BLANKS, |row| {
        let (mut corners, mut column) = (0..0, 0_usize);
        for property in element.properties.values() {
            let is_list = matches!(property.data_type, PropertyType::List(..));
            let len = if is_list { row.index(column)? as usize } else { 0 };
            if is_list && names_corners(&property.name) {
                corners = column + 1..column + 1 + len;
            }
            column += 1 + len;
        }
        match row.fields.len() {
            found if found == column => {
                corners.map(|at| row.index(at)).collect::<Result<_>>().map(Some)
            }
            found => Err(row.error(format!("it has {found} columns, but this face has {column}"))),
        }
    })
}
