//! PNG.

use std::io::{self, Cursor, Write};

use png::{BitDepth, ColorType, DecodingError, EncodingError};

use super::exif;
use crate::error::{Error, Result, invalid};
use crate::model::Image;
use crate::raster::{self, Dim, Kind, SampleType};
use crate::source::DEFLATE_RATIO;

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let capacity = bytes.len() as u64 * DEFLATE_RATIO;
    let limits = png::Limits { bytes: usize::try_from(capacity).unwrap_or(usize::MAX) };
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(bytes), limits);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(explain)?;
    let (width, height) = (header.width as usize, header.height as usize);
    let (bits, channels) = (header.bit_depth as usize, header.color_type.samples());
    raster::check_points(&[width, height])?;
    let row_len = (width * channels * bits).div_ceil(8);
    let stored_len = raster::product(&[row_len, height]);
    raster::check_fits(stored_len, capacity)?;

    let mut reader = decoder.read_info().map_err(explain)?;
    if reader.info().animation_control.is_some_and(|control| control.num_frames > 1) {
        return Err(Error::Video("an animation", ""));
    }
    let sample_type = SampleType::new(Kind::Unsigned, bits.div_ceil(8));
    let samples = sample_type.filled((height, width, channels), |samples| {
        if bits < 8 {
            let mut packed = raster::zeroed(stored_len)?;
            reader.next_frame(&mut packed).map_err(explain)?;
            for (packed, row) in packed.chunks(row_len).zip(samples.chunks_mut(width)) {
                raster::unpack_bits(packed, bits, row);
            }
        } else {
            reader.next_frame(samples).map_err(explain)?;
            if cfg!(target_endian = "little") {
                raster::swap_bytes(samples, sample_type.bytes);
            }
        }
        Ok(())
    })?;

    let info = reader.info();
    let full_scale = f64::from((1 << bits) - 1);
    Image { samples, palette: palette(info), full_scale, lossy: false, is_negative: false }
        .upright(exif::orientation(info.exif_metadata.as_deref()))
}

fn palette(info: &png::Info) -> Option<Vec<[u16; 4]>> {
    // A true-colour file may carry a palette too, as a suggestion.
    let colours = info.palette.as_deref().filter(|_| info.color_type == ColorType::Indexed)?;
    let alphas = info.trns.as_deref().unwrap_or_default().iter().chain(std::iter::repeat(&255));
    Some(
        colours
            .as_chunks()
            .0
            .iter()
            .zip(alphas)
            .map(|(&[r, g, b], &a)| [r, g, b, a].map(u16::from))
            .collect(),
    )
}

fn explain(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) => error.into(),
        error => Error::undecodable("PNG", error),
    }
}

/// Writes big-endian samples of 8 or 16 bits, indexed `(y, x, channel)`.
pub(crate) fn write(out: impl Write, dim: Dim, bits: u8, samples: &[u8]) -> Result<()> {
    let (height, width, channels) = dim;
    raster::check_points(&[width, height])?;
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(match channels {
        1 => ColorType::Grayscale,
        2 => ColorType::GrayscaleAlpha,
        3 => ColorType::Rgb,
        4 => ColorType::Rgba,
        _ => return Err(invalid!("a PNG cannot hold {channels} channels")),
    });
    encoder.set_depth(if bits == 16 { BitDepth::Sixteen } else { BitDepth::Eight });
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(samples)?;
        writer.finish()
    });
    written.map_err(|error| match error {
        EncodingError::IoError(error) => Error::Write(error),
        error => Error::Write(io::Error::other(error)),
    })
}
