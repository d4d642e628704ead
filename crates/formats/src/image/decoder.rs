//! What the formats that the `image` crate decodes have in common.

use image::{ImageDecoder, ImageError, ImageResult};

use super::exif;
use crate::error::{Error, Result};
use crate::model::Image;
use crate::raster::{self, Kind, SampleType};

/// Decodes an upright picture from a file that has room for `max_pixels`.
pub(super) fn run(
    format: &str,
    decoder: ImageResult<impl ImageDecoder>,
    max_pixels: u64,
) -> Result<Image> {
    let explain = |error| match error {
        ImageError::IoError(error) => Error::from(error),
        error => Error::undecodable(format, error),
    };
    let mut decoder = decoder.map_err(explain)?;
    let (width, height) = decoder.dimensions();
    let (width, height) = (width as usize, height as usize);
    let channels = usize::from(decoder.color_type().channel_count());
    let pixel_bytes = decoder.color_type().bytes_per_pixel();
    raster::check_points(&[width, height])?;
    raster::check_fits(decoder.total_bytes(), max_pixels.saturating_mul(pixel_bytes.into()))?;
    let orientation = exif::orientation(decoder.exif_metadata().map_err(explain)?.as_deref());
    let samples = SampleType::new(Kind::Unsigned, usize::from(pixel_bytes) / channels)
        .filled((height, width, channels), |bytes| decoder.read_image(bytes).map_err(explain))?;
    Image::new(samples).upright(orientation)
}
