//! Lists of points in 3D, which [`atoms`](crate::atoms) reads.

pub(crate) mod named;
pub(crate) mod preamble;
pub(crate) mod row;
pub(crate) mod unnamed;

use std::io::{self, Write};

use ndarray::aview2;

use crate::error::{Error, Result, invalid};
use crate::raster::{self, Bytes, Kind, SampleType, Voxels};
use crate::source::Source;
use crate::{npy, numbers, ply, text};

pub(crate) const TEXT_EXTENSIONS: [&str; 4] = ["xyz", "csv", "tsv", "txt"];

/// A format for points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A line with the count, then `x y z` rows.
    Xyz,
    /// The header `x,y,z`, then rows.
    Csv,
    /// Binary PLY, with vertices of three doubles.
    Ply,
    /// A NumPy array of shape `(n, 3)`, in doubles.
    Npy,
}

impl Format {
    /// The extensions that name each format.
    pub const EXTENSIONS: &[(&str, Self)] =
        &[("xyz", Self::Xyz), ("csv", Self::Csv), ("ply", Self::Ply), ("npy", Self::Npy)];
}

/// Reads at least one point, with finite coordinates, from an NPY or else a PLY file.
pub(crate) fn read_stored(source: &Source, extension: &str) -> Result<Vec<[f64; 3]>> {
    let points = if extension == "npy" { read_npy(source)? } else { ply::read_points(source)? };
    numbers::check_finite(points.as_flattened(), 3, "point")?;
    if points.is_empty() { Err(invalid!("it has no points")) } else { Ok(points) }
}

/// That of a file with these first bytes, unless it is rows of text.
pub(crate) fn extension_by_content(head: &[u8]) -> Option<&'static str> {
    let is_ply = head[..head.len().min(4)].trim_ascii() == b"ply";
    head.starts_with(npy::MAGIC).then_some("npy").or(is_ply.then_some("ply"))
}

fn read_npy(source: &Source) -> Result<Vec<[f64; 3]>> {
    let array = npy::Npy::open(source)?;
    match array.shape[..] {
        [3, width @ (16..)] => {
            Err(invalid!("an array of shape [3, {width}] has its points in columns: transpose it"))
        }
        [len, width @ (3..)] => Ok(array.read_columns(len, width, 3)?.as_chunks().0.to_vec()),
        ref shape => Err(invalid!("an array of shape {shape:?} is not (n, 3) or wider")),
    }
}

/// Writes points so that they read back exactly.
pub fn write(mut out: impl Write, format: Format, points: &[[f64; 3]]) -> Result<()> {
    match format {
        Format::Xyz => write_rows(out, &points.len().to_string(), points, b' '),
        Format::Csv => write_rows(out, "x,y,z", points, b','),
        Format::Ply => ply::write_points(&mut out, points, None),
        Format::Npy => {
            let bytes = Bytes::Whole(raster::little_endian(aview2(points)));
            let sample_type = SampleType::new(Kind::Float, 8);
            npy::write(out, &Voxels { bytes, sample_type, shape: vec![points.len(), 3] })
        }
    }
    .map_err(Error::Write)
}

fn write_rows(
    mut out: impl Write,
    first_line: &str,
    points: &[[f64; 3]],
    separator: u8,
) -> io::Result<()> {
    writeln!(out, "{first_line}")?;
    text::write_points(&mut out, points, separator)
}
