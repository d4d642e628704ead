//! 2D pictures, recognised by their content, with their values as stored.

mod bmp;
mod decoder;
mod exif;
mod jpeg;
pub(crate) mod png;
mod pnm;
mod webp;

use std::io::Write;
use std::path::Path;

use image::ImageFormat;
use ndarray::ArrayView3;

use crate::error::{Result, contain_panics, invalid};
pub use crate::model::Image;
use crate::raster;
use crate::source::Source;
use crate::{npy, tiff};

/// Reads a PNG, JPEG, TIFF, BMP, WebP, PNM or NPY picture.
pub fn read(path: &Path) -> Result<Image> {
    read_from(&Source::open(path)?)
}

pub(crate) fn read_from(source: &Source) -> Result<Image> {
    decode(source)?.ok_or_else(|| invalid!("not a PNG, JPEG, TIFF, BMP, WebP, PNM or NPY picture"))
}

/// The picture, or `None` if the content is of no picture format.
pub(crate) fn decode(source: &Source) -> Result<Option<Image>> {
    let head = source.stream_from(0, false)?.head(16)?;
    if tiff::has_magic(&head) {
        return tiff::read_image(source).map(Some);
    }
    if head.starts_with(npy::MAGIC) {
        return read_npy(source).map(Some);
    }
    let decode = match image::guess_format(&head) {
        Ok(ImageFormat::Png) => png::decode,
        Ok(ImageFormat::Jpeg) => jpeg::decode,
        Ok(ImageFormat::Bmp) => bmp::decode,
        Ok(ImageFormat::WebP) => webp::decode,
        Ok(ImageFormat::Pnm) => pnm::decode,
        _ => return Ok(None),
    };
    contain_panics(|| decode(&source.bytes()?)).map(Some)
}

pub(crate) fn read_npy(source: &Source) -> Result<Image> {
    let array = npy::Array::open(source)?;
    let dim = array.picture_dim().ok_or_else(|| {
        invalid!(
            "an array of shape {:?} is not a picture: expected (y, x), or (y, x, channel) with 1 to \
             4 channels",
            array.shape
        )
    })?;
    raster::check_points(&[dim.1, dim.0])?;
    Ok(Image { full_scale: array.full_scale, ..Image::new(array.read(dim)?) })
}

/// Writes grey, RGB or RGBA pixels, indexed `(y, x, channel)`.
pub fn write_png(out: impl Write, pixels: ArrayView3<u8>) -> Result<()> {
    png::write(out, pixels.dim(), 8, &raster::little_endian(pixels))
}
