//! Turns TIFF's other kinds of colour into RGB.

use gpuvision_samples::{Sample, Samples};
use ndarray::{Array3, Axis};

use crate::error::Result;
use crate::model::colour_of;
use crate::raster;

pub(super) fn convert<const N: usize>(samples: &mut [u8], to_rgb: impl Fn([u8; N]) -> [u8; N]) {
    samples.as_chunks_mut().0.iter_mut().for_each(|pixel| *pixel = to_rgb(*pixel));
}

/// With BT.601's weights over the full range, which are TIFF's default and JPEG's.
pub(super) fn from_ycbcr([y, cb, cr]: [u8; 3]) -> [u8; 3] {
    let (y, cb, cr) = (f32::from(y), f32::from(cb) - 128.0, f32::from(cr) - 128.0);
    [y + 1.402 * cr, y - 0.344_136 * cb - 0.714_136 * cr, y + 1.772 * cb].map(|c| c.round() as u8)
}

/// Opaque RGBA, which fits in the pixel's place.
pub(super) fn from_cmyk([c, m, y, k]: [u8; 4]) -> [u8; 4] {
    let left = |ink: u8| ((u16::from(255 - ink) * u16::from(255 - k) + 127) / 255) as u8;
    [left(c), left(m), left(y), 255]
}

/// RGBA from pixels that each have an index and an alpha.
pub(super) fn from_indices_and_alpha<T: Sample + Into<usize> + TryFrom<u16>>(
    pixels: &Array3<T>,
    palette: &[[u16; 4]],
) -> Result<Samples> {
    let (height, width, _) = pixels.dim();
    let colours = pixels.lanes(Axis(2)).into_iter().flat_map(|pixel| {
        let [r, g, b, _] = colour_of(pixel[0], palette);
        [r, g, b, pixel[1]]
    });
    Ok(raster::collect((height, width, 4), colours)?.into())
}
