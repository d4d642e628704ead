//! A page's samples, and how they look.

use gpuvision_samples::Samples;
use tiff::tags::{PhotometricInterpretation as Photometric, Tag};

use super::compression::Compression;
use super::page::{Layout, Page};
use super::{chunks, colour};
use crate::error::{Result, invalid};
use crate::model::Image;
use crate::raster::Kind;

/// Fills `samples` in the order `(y, x, channel)`, with any colour as RGB.
pub(super) fn decode(page: &Page, samples: &mut [u8]) -> Result<()> {
    chunks::read(page, samples)?;
    match page.photometric {
        Photometric::YCbCr => colour::convert(samples, colour::from_ycbcr),
        Photometric::CMYK => colour::convert(samples, colour::from_cmyk),
        _ => {}
    }
    Ok(())
}

pub(super) fn read(page: &Page) -> Result<Image> {
    let Layout { width, height, channels, .. } = page.layout;
    let dim = (height, width, channels);
    look(page, page.layout.sample_type().filled(dim, |bytes| decode(page, bytes))?)
}

/// Samples in the order `(y, x, channel)`, with this page's palette and orientation.
pub(super) fn look(page: &Page, samples: Samples) -> Result<Image> {
    let (Layout { channels, bits, .. }, sample_type) = (page.layout, page.layout.sample_type());
    let (samples, palette) = match (samples, palette(page)?) {
        (Samples::U8(pixels), Some(palette)) if channels == 2 => {
            (colour::from_indices_and_alpha(&pixels, &palette)?, None)
        }
        (Samples::U16(pixels), Some(palette)) if channels == 2 => {
            (colour::from_indices_and_alpha(&pixels, &palette)?, None)
        }
        as_stored => as_stored,
    };
    let image = Image {
        samples,
        is_negative: page.photometric == Photometric::WhiteIsZero && palette.is_none(),
        palette,
        full_scale: if bits < 8 { ((1 << bits) - 1).into() } else { sample_type.full_scale() },
        lossy: page.compression == Compression::Jpeg,
    };
    image.upright(page.orientation)
}

fn palette(page: &Page) -> Result<Option<Vec<[u16; 4]>>> {
    let Layout { channels, bits, kind, .. } = page.layout;
    Ok(match (page.photometric, channels, bits, kind) {
        (Photometric::RGBPalette, 1 | 2, ..=16, Kind::Unsigned) => {
            let map = page.directory.numbers(Tag::ColorMap)?;
            let len = map.len() / 3;
            if len == 0 {
                return Err(invalid!("a TIFF page has palette indices, but no ColorMap"));
            }
            // Some writers store 8-bit colours in these 16-bit fields.
            let widen = if map.iter().all(|&value| value < 256) { 257 } else { 1 };
            let narrow = |value: u64| value as u16 >> if bits == 16 { 0 } else { 8 };
            let colour = |index: usize| {
                let [r, g, b] = [0, 1, 2].map(|part| map[part * len + index] * widen);
                [r, g, b, u16::MAX.into()].map(narrow)
            };
            Some((0..len).map(colour).collect())
        }
        // As a falling ramp, so that masks keep their values and pictures their look.
        (Photometric::WhiteIsZero, 1, ..=8, Kind::Unsigned) => {
            let last = (1 << bits) - 1;
            let greys = (0..=last).map(|index: u16| 255 - index * 255 / last);
            Some(greys.map(|grey| [grey, grey, grey, 255]).collect())
        }
        _ => None,
    })
}
