//! VTK's unstructured grids, whose legacy and XML files describe cells alike.
//!
//! `vtkio` is not used: it refuses some legacy files that meshio writes.

mod arrays;
pub(super) mod legacy;
mod markup;
pub(super) mod xml;

use super::cells::not_a_tet;
use crate::error::{Result, invalid};
use crate::raster::{Kind, SampleType};
use crate::scanner::as_index;

/// Cells as they are stored: cell `i` has the points `connectivity[ends[i - 1]..ends[i]]`.
#[derive(Default)]
struct Cells {
    connectivity: Vec<f64>,
    ends: Vec<f64>,
    types: Vec<f64>,
}

impl Cells {
    fn tets(&self, point_count: usize) -> Result<Vec<[u32; 4]>> {
        let (count, types) = (self.ends.len(), self.types.len());
        if count != types {
            return Err(invalid!("it has {count} cells, but {types} cell types"));
        }
        let (mut tets, mut start) = (Vec::new(), 0);
        for (cell, (&end, &code)) in self.ends.iter().zip(&self.types).enumerate() {
            let error = |cause: String| invalid!("cell {cell}, counting from 0: {cause}");
            let points = as_index(end).and_then(|end| self.connectivity.get(start..end));
            let points = points.ok_or_else(|| error(format!("its offset, {end}, is wrong")))?;
            start += points.len();
            if is_tet(code, points.len()).map_err(error)? {
                let corner = |corner: usize| match as_index(points[corner]) {
                    Some(index) if index < point_count => Ok(index as u32),
                    _ => Err(error(format!(
                        "there is no point {}: the {point_count} points are numbered from 0",
                        points[corner]
                    ))),
                };
                tets.push([corner(0)?, corner(1)?, corner(2)?, corner(3)?]);
            }
        }
        if start < self.connectivity.len() {
            return Err(invalid!("it lists more corners than its {count} cells have"));
        }
        Ok(tets)
    }
}

/// Whether a cell is a tet or has no volume. Any other gives the cause of an error.
fn is_tet(code: f64, points: usize) -> Result<bool, String> {
    let unknown = || format!("cells of type {code} are not supported");
    match (as_index(code).ok_or_else(unknown)?, points) {
        (10, 4) | (24, 10) | (71 | 78, 4..) => Ok(true),
        (1, 1) | (3, 2) | (5, 3) => Ok(false),
        (1 | 3 | 5 | 10 | 24 | 71 | 78, _) => {
            Err(format!("a cell of type {code} cannot have {points} points"))
        }
        (0..=9 | 21..=23 | 28 | 30 | 34..=36 | 68..=70 | 75..=77, _) => Ok(false),
        (11, _) => Err(not_a_tet("voxel")),
        (12 | 25 | 29 | 33 | 72 | 79, _) => Err(not_a_tet("hexahedron")),
        (13 | 15 | 16 | 26 | 31 | 32 | 73 | 80, _) => Err(not_a_tet("prism")),
        (14 | 27 | 37 | 74 | 81, _) => Err(not_a_tet("pyramid")),
        (41 | 42, _) => Err(not_a_tet("polyhedron")),
        _ => Err(unknown()),
    }
}

/// A type by its name in either kind of file.
fn number_type(name: &str) -> Option<SampleType> {
    let (kind, bytes) = match name.to_lowercase().trim_start_matches("vtktype") {
        "int8" | "char" | "signed_char" => (Kind::Signed, 1),
        "int16" | "short" => (Kind::Signed, 2),
        // A legacy file stores identifiers in 32 bits, however wide they are in memory.
        "int32" | "int" | "vtkidtype" => (Kind::Signed, 4),
        "int64" | "long" => (Kind::Signed, 8),
        "uint8" | "unsigned_char" => (Kind::Unsigned, 1),
        "uint16" | "unsigned_short" => (Kind::Unsigned, 2),
        "uint32" | "unsigned_int" => (Kind::Unsigned, 4),
        "uint64" | "unsigned_long" => (Kind::Unsigned, 8),
        "float32" | "float" => (Kind::Float, 4),
        "float64" | "double" => (Kind::Float, 8),
        _ => return None,
    };
    Some(SampleType::new(kind, bytes))
}
