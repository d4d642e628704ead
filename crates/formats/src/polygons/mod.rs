//! Surfaces of polygons, each of which belongs to a site.

mod ply;
mod vtu;

use std::io::Write;

use crate::error::{Error, Result, invalid};

/// A format for polygons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Binary PLY, with the face property `site`. A polygon of over 255 corners is cut in parts.
    Ply,
    /// VTK's XML unstructured grid, with polygon cells and the cell data `site`.
    Vtu,
}

impl Format {
    /// The extensions that name each format.
    pub const EXTENSIONS: &[(&str, Self)] = &[("ply", Self::Ply), ("vtu", Self::Vtu)];
}

/// Writes polygons, of which number `i` joins the points `corners[ends[i - 1]..ends[i]]` and
/// belongs to `sites[i]`.
///
/// # Panics
///
/// If `ends` does not divide `corners` into a polygon for each of `sites`.
pub fn write(
    mut out: impl Write,
    format: Format,
    points: &[[f64; 3]],
    corners: &[u32],
    ends: &[usize],
    sites: &[u32],
) -> Result<()> {
    assert!(ends.len() == sites.len() && ends.is_sorted());
    assert_eq!(ends.last().unwrap_or(&0), &corners.len());
    // Both formats' indices are written as `i32`, which every reader takes.
    if i32::try_from(points.len()).is_err() {
        return Err(invalid!("its {} points are over the limit of {}", points.len(), i32::MAX));
    }
    let write = match format {
        Format::Ply => ply::write,
        Format::Vtu => vtu::write,
    };
    write(&mut out, points, corners, ends, sites).map_err(Error::Write)
}
