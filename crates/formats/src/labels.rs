//! Label images and volumes, written with the geometry of what they label.

use std::io::{self, Write};

use ndarray::ArrayView3;
use nifti::Intent;

use crate::error::{Result, invalid};
use crate::image;
use crate::model::Geometry;
use crate::raster::{self, Bytes, Kind, SampleType, Voxels};
use crate::volume;
pub use crate::volume::format::Format;
pub use crate::zarr::{is_our_zarr, write_zarr};

/// Writes labels indexed `(z, y, x)`. Those of a flat geometry get two axes.
pub fn write(
    out: impl Write + Send,
    format: Format,
    labels: ArrayView3<u32>,
    geometry: &Geometry,
) -> Result<()> {
    raster::check_points(labels.shape())?;
    if format == Format::Png {
        return write_png(out, labels);
    }
    write_bytes(out, format, Bytes::Whole(raster::little_endian(labels)), labels.dim(), geometry)
}

/// As [`write()`] for labels that `arrive` writes as little-endian bytes, in a format that
/// [is sequential](Format::is_sequential).
pub fn write_arriving(
    out: impl Write + Send,
    format: Format,
    dim: (usize, usize, usize),
    geometry: &Geometry,
    arrive: impl Fn(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    write_bytes(out, format, Bytes::Arriving(&arrive), dim, geometry)
}

fn write_bytes(
    out: impl Write + Send,
    format: Format,
    bytes: Bytes,
    dim: (usize, usize, usize),
    geometry: &Geometry,
) -> Result<()> {
    let (sample_type, shape) = (SampleType::new(Kind::Unsigned, 4), geometry.stored_shape(dim));
    volume::write_voxels(
        out,
        format,
        &Voxels { bytes, sample_type, shape },
        geometry,
        Intent::Label,
    )
}

fn write_png(out: impl Write, labels: ArrayView3<u32>) -> Result<()> {
    let (depth, height, width) = labels.dim();
    if depth > 1 {
        return Err(invalid!("a PNG cannot hold {depth} slices: use .tif or .npy"));
    }
    let highest = labels.fold(0, |highest, &label| label.max(highest));
    if highest > u16::MAX.into() {
        return Err(invalid!("label {highest} does not fit in a 16-bit PNG: use .tif or .npy"));
    }
    let big_endian = labels.iter().map(|&label| (label as u16).to_be());
    let pixels = raster::collect((height, width, 1), big_endian)?.into_raw_vec_and_offset().0;
    image::png::write(out, (height, width, 1), 16, bytemuck::cast_slice(&pixels))
}
