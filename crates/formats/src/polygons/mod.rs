//! Polygons and polyhedra, each of which belongs to a site.

mod ply;
mod polyhedra;

use std::io::{self, Write};

use self::polyhedra::Polyhedra;
use crate::error::{Error, Result};
use crate::vtu::{self, CellType, Grid};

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
    assert!(ends.len() == sites.len() && divides(ends, corners.len()));
    vtu::check_indices_fit(points)?;
    let write = match format {
        Format::Ply => ply::write,
        Format::Vtu => write_vtu,
    };
    write(&mut out, points, corners, ends, sites).map_err(Error::Write)
}

/// Writes a `.vtu` of polyhedra. Polygon `i` joins the points
/// `corners[polygon_ends[i - 1]..polygon_ends[i]]`. Cell `j` has the polygons
/// `cell_ends[j - 1]..cell_ends[j]`, and belongs to `sites[j]`.
///
/// # Panics
///
/// If the ends do not divide `corners` into polygons, and those into a cell for each of `sites`.
pub fn write_polyhedra(
    out: impl Write,
    points: &[[f64; 3]],
    corners: &[u32],
    polygon_ends: &[usize],
    cell_ends: &[usize],
    sites: &[u32],
) -> Result<()> {
    assert!(divides(polygon_ends, corners.len()));
    assert!(cell_ends.len() == sites.len() && divides(cell_ends, polygon_ends.len()));
    vtu::check_indices_fit(points)?;
    Polyhedra { corners, polygon_ends, cell_ends }.write(out, points, sites).map_err(Error::Write)
}

fn divides(ends: &[usize], len: usize) -> bool {
    ends.is_sorted() && *ends.last().unwrap_or(&0) == len
}

fn write_vtu(
    out: &mut impl Write,
    points: &[[f64; 3]],
    corners: &[u32],
    ends: &[usize],
    sites: &[u32],
) -> io::Result<()> {
    let mut grid = Grid::start(out, points, ends.len())?;
    grid.array("connectivity", corners)?;
    grid.array("offsets", ends)?;
    grid.finish(CellType::Polygon, Some(sites))
}
