//! The `vertex` element of a PLY file.

use ply_rs::ply::{
    ElementDef, Header, Property, PropertyAccess, PropertyAccessResult, PropertyType,
};

use crate::error::{Result, invalid};
use crate::text::{Dialect, Lines};

pub(super) const AXES: [&str; 3] = ["x", "y", "z"];

pub(super) struct Vertex(pub(super) [f64; 3]);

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

/// Where the vertices are among the elements, and x, y and z among their properties.
pub(super) fn locate(header: &Header) -> Result<(usize, [usize; 3])> {
    let (place, _, vertex) =
        header.elements.get_full("vertex").ok_or_else(|| invalid!("it has no `vertex` element"))?;
    let [x, y, z] = [0, 1, 2].map(|axis| {
        let column = vertex.properties.keys().position(|name| axis_of(name) == Some(axis));
        column.ok_or_else(|| invalid!("its vertices have no property `{}`", AXES[axis]))
    });
    Ok((place, [x?, y?, z?]))
}

/// `ply-rs` refuses text rows with `.5`, or with `nan` in a column that is not wanted.
pub(super) fn read_text(
    ElementDef { count, properties, .. }: &ElementDef,
    columns: [usize; 3],
    lines: &mut Lines,
) -> Result<Vec<[f64; 3]>> {
    let first_list =
        properties.values().position(|it| matches!(it.data_type, PropertyType::List(..)));
    if first_list.is_some_and(|list| columns.iter().any(|&column| column >= list)) {
        return Err(invalid!("a list among or before a vertex's coordinates is not supported"));
    }

    let dialect = Dialect::of(&lines.sample(*count)?, None);
    lines.parse(*count, dialect, |row| match (row.fields.len(), properties.len()) {
        (found, declared) if found != declared && first_list.is_none() => {
            Err(row.error(format!("it has {found} columns, but a vertex has {declared}")))
        }
        _ => row.point(columns).map(Some),
    })
}
