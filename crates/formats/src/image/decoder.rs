//! What the formats that other crates decode have in common.

use image::{ImageDecoder, ImageError, ImageResult};

use super::exif;
use crate::error::{Error, Result};
use crate::model::Image;
use crate::raster::{self, Dim, Kind, SampleType};

/// What a decoder has found in a file's header.
pub(super) struct Declared {
    /// The height, the width and the channels.
    pub(super) dim: Dim,
    pub(super) sample_bytes: usize,
    pub(super) exif: Option<Vec<u8>>,
}

impl Declared {
    /// The upright picture that `fill` decodes, from a file that has room for `max_pixels`.
    pub(super) fn decode(
        self,
        max_pixels: u64,
        fill: impl FnOnce(&mut [u8]) -> Result<()>,
    ) -> Result<Image> {
        let Self { dim: dim @ (height, width, channels), sample_bytes, exif } = self;
        raster::check_points(&[width, height])?;
        let capacity = max_pixels.saturating_mul((channels * sample_bytes) as u64);
        raster::check_fits(raster::product(&[height, width, channels, sample_bytes]), capacity)?;
        let samples = SampleType::new(Kind::Unsigned, sample_bytes).filled(dim, fill)?;
        Image::new(samples).upright(exif::orientation(exif.as_deref()))
    }
}

/// As [`Declared::decode`], with a decoder of the `image` crate.
pub(super) fn run(
    format: &str,
    decoder: ImageResult<impl ImageDecoder>,
    max_pixels: u64,
) -> Result<Image> {
    let explain = |error| match error {
        ImageError::IoError(error) => Error::from(error),
        error => Error::undecodable(format, error),
    };
    let decoder = decoder.map_err(explain)?;
    let ((width, height), colour) = (decoder.dimensions(), decoder.color_type());
    let dim = (height as usize, width as usize, colour.channel_count().into());
    let sample_bytes = usize::from(colour.bytes_per_pixel()) / dim.2;
    Declared { dim, sample_bytes, exif: None }
        .decode(max_pixels, |bytes| decoder.read_image(bytes).map_err(explain))
}
