//! Networks of straight segments that share their ends.

use std::io::{self, Write};

use crate::blocks::write_in_blocks;
use crate::error::{Error, Result};
use crate::text;
use crate::vtu::{self, CellType, Grid};

/// A format for lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// VTK's XML unstructured grid, with line cells.
    Vtu,
    /// Wavefront OBJ, with an `l` for each segment.
    Obj,
}

impl Format {
    /// The extensions that name each format.
    pub const EXTENSIONS: &[(&str, Self)] = &[("vtu", Self::Vtu), ("obj", Self::Obj)];
}

/// Writes segments, each of which joins two of `points`. There may be none.
pub fn write(
    out: impl Write,
    format: Format,
    points: &[[f64; 3]],
    segments: &[[u32; 2]],
) -> Result<()> {
    vtu::check_indices_fit(points)?;
    let write = match format {
        Format::Vtu => write_vtu,
        Format::Obj => write_obj,
    };
    write(out, points, segments).map_err(Error::Write)
}

fn write_vtu(out: impl Write, points: &[[f64; 3]], segments: &[[u32; 2]]) -> io::Result<()> {
    let mut grid = Grid::start(out, points, segments.len())?;
    grid.array("connectivity", segments.as_flattened())?;
    grid.derived_array("offsets", segments.len(), |range| {
        range.map(|segment| 2 * (segment + 1)).collect::<Vec<_>>()
    })?;
    grid.finish(CellType::Line, None)
}

fn write_obj(mut out: impl Write, points: &[[f64; 3]], segments: &[[u32; 2]]) -> io::Result<()> {
    // Some programs refuse a file with no bytes.
    writeln!(out, "# {} points, {} segments", points.len(), segments.len())?;
    text::write_prefixed_points(&mut out, "v ", points, b' ')?;
    write_in_blocks(out, segments, |_, block| {
        let mut text = Vec::new();
        block.iter().try_for_each(|[from, to]| writeln!(text, "l {} {}", from + 1, to + 1))?;
        Ok(text)
    })
}
