//! Lists of points, which bring no box and no labels.

use super::layout::radius;
use super::names::Names;
use super::sites::{Atoms, Wanted};
use crate::error::{Error, Result, invalid};
use crate::points::preamble::Preamble;
use crate::points::{self, named, unnamed};
use crate::source::Source;
use crate::text::Lines;

/// Reads an NPY or a PLY file.
pub(super) fn read_stored(source: &Source, extension: &str, wanted: &Wanted) -> Result<Atoms> {
    if wanted.columns.is_some() {
        return Err(invalid!("--columns is for rows of text, not .{extension}"));
    } else if let Some(name) = &wanted.radii {
        return Err(invalid!("the radii of a .{extension} need a file, not the column {name:?}"));
    }
    Ok(Atoms { positions: points::read_stored(source, extension)?, ..Atoms::default() })
}

pub(super) fn parse(lines: &mut Lines, above: &Preamble, radii: Option<&str>) -> Result<Atoms> {
    let sample = lines.sample(usize::MAX)?;
    let header = above.header(&sample);
    let Some(name) = radii else {
        let positions = match header {
            Some(header) => named::parse(lines, &header, &sample, |_, point| Ok(point))?,
            None => unnamed::parse(lines, above, &sample)?,
        };
        above.check_count(positions.len())?;
        return Ok(Atoms { positions, ..Atoms::default() });
    };
    let header = header.ok_or_else(|| no_column(name))?;
    let column =
        Names::in_order(named::split_header(&header, &sample).0.fields).find_radii(name)?;
    let rows = named::parse(lines, &header, &sample, |row, at| Ok((at, radius(row, column)?)))?;
    above.check_count(rows.len())?;
    let (positions, radii) = rows.into_iter().unzip();
    Ok(Atoms { positions, radii: Some(radii), ..Atoms::default() })
}

fn no_column(radii: &str) -> Error {
    invalid!("it has no column {radii:?} for the radii: name its columns with --columns")
}
