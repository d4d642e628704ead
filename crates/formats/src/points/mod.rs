//! Lists of points in 3D.

mod columns;

use std::io::Write;
use std::path::Path;

use crate::error::{Error, Result, invalid};
use crate::source::{self, Source};
use crate::text;

/// A format for points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A line with the count, then `x y z` rows.
    Xyz,
    /// The header `x,y,z`, then rows.
    Csv,
}

impl Format {
    /// The extensions that name each format.
    pub const EXTENSIONS: &[(&str, Self)] = &[("xyz", Self::Xyz), ("csv", Self::Csv)];
}

/// Reads at least one point, with finite coordinates, from an `.xyz` or `.csv` file or a pipe.
pub fn read(path: &Path) -> Result<Vec<[f64; 3]>> {
    let source = Source::open(path)?;
    match source::extension(path).as_deref() {
        None | Some("xyz" | "csv" | "tsv" | "txt") => text::read(&source, columns::parse),
        Some(other) => Err(invalid!("points are read from .xyz and .csv files, not .{other}")),
    }
}

/// Writes points so that they read back exactly.
pub fn write(mut out: impl Write, format: Format, points: &[[f64; 3]]) -> Result<()> {
    let (first_line, separator) = match format {
        Format::Xyz => (points.len().to_string(), b' '),
        Format::Csv => ("x,y,z".to_owned(), b','),
    };
    (writeln!(out, "{first_line}").and_then(|()| text::write_points(&mut out, points, separator)))
        .map_err(Error::Write)
}
