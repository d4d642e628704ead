//! 2D pictures, recognised by their content, with their values as stored.

mod bmp;
mod decoder;
mod exif;
pub(crate) mod jpeg;
pub(crate) mod png;
mod pnm;
mod webp;

use std::io::Write;

use image::ImageFormat;
use ndarray::ArrayView3;

use crate::error::{Result, contain_panics};
pub use crate::model::Image;
use crate::raster;
use crate::source::Source;

type Decode = fn(&[u8]) -> Result<Image>;

/// A PNG, JPEG, BMP, WebP or PNM picture that has not been decoded.
pub(crate) struct Encoded {
    source: Source,
    decode: Decode,
    /// How many samples it has, if that is known.
    pub(crate) samples: Option<u64>,
}

impl Encoded {
    /// `None` if the content is of none of these formats.
    pub(crate) fn new(source: Source) -> Result<Option<Self>> {
        let decode = match image::guess_format(&source.stream_from(0, false)?.head(16)?) {
            Ok(ImageFormat::Png) => png::decode,
            Ok(ImageFormat::Jpeg) => jpeg::decode,
            Ok(ImageFormat::Bmp) => bmp::decode,
            Ok(ImageFormat::WebP) => webp::decode,
            Ok(ImageFormat::Pnm) => pnm::decode,
            _ => return Ok(None),
        };
        Ok(Some(Self { source, decode, samples: None }))
    }

    pub(crate) fn decode(&self) -> Result<Image> {
        contain_panics(|| (self.decode)(&self.source.bytes()?))
    }
}

/// Writes grey, RGB or RGBA pixels, indexed `(y, x, channel)`.
pub fn write_png(out: impl Write, pixels: ArrayView3<u8>) -> Result<()> {
    png::write(out, pixels.dim(), 8, &raster::little_endian(pixels))
}
