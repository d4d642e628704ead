//! Windows bitmaps.

use std::io::Cursor;

use gpuvision_samples::Samples;
use image::codecs::bmp::BmpDecoder;

use super::decoder;
use crate::error::{Error, Result};
use crate::model::Image;
use crate::raster;

const FILE_HEADER_LEN: usize = 14;
const OS2_HEADER_LEN: usize = 12;

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let field = |offset: usize, len: usize| {
        let field = bytes.get(offset..offset + len).ok_or(Error::Cut)?;
        Ok::<_, Error>(raster::unsigned(field, false) as usize)
    };
    let (pixels_start, header_len) = (field(10, 4)?, field(FILE_HEADER_LEN, 4)?);
    let (bits, entry_len, run_lengths) = match header_len {
        OS2_HEADER_LEN => (field(24, 2)?, 3, false),
        _ => (field(28, 2)?, 4, matches!(field(30, 4)?, 1 | 2)),
    };
    let max_pixels = if run_lengths { u64::MAX } else { 8 * bytes.len() as u64 };
    let run = |bytes| decoder::run("BMP", BmpDecoder::new(Cursor::new(bytes)), max_pixels);
    if bits > 8 {
        return run(bytes);
    }

    // The decoder yields colours, so it is given a palette in which each colour is its index.
    let mut indexed = bytes.to_vec();
    let entries = indexed.get_mut(FILE_HEADER_LEN + header_len..pixels_start).unwrap_or_default();
    let mut palette = Vec::new();
    for (entry, index) in entries.chunks_exact_mut(entry_len).zip(0..=u8::MAX).take(1 << bits) {
        palette.push([entry[2], entry[1], entry[0], 255].map(u16::from));
        entry[..3].fill(index);
    }
    let Samples::U8(greys) = run(&indexed)?.samples else { unreachable!("BMP has 8 bits") };
    let (height, width, channels) = greys.dim();
    let indices = raster::collect((height, width, 1), greys.into_iter().step_by(channels))?;

    // BMP has no grey mode: grey pictures come with a ramp for a palette.
    let white = (1 << bits) - 1;
    let is_grey = (palette.iter().enumerate())
        .all(|(index, colour)| colour[..3].iter().all(|&c| usize::from(c) * white == index * 255));
    let palette = (!is_grey).then_some(palette);
    Ok(Image { palette, full_scale: white as f64, ..Image::new(indices.into()) })
}
