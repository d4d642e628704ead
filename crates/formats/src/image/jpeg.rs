//! JPEG.

use std::io::Cursor;

use image::codecs::jpeg::JpegDecoder;

use super::decoder;
use crate::error::{Error, Result};
use crate::model::Image;

const START_OF_SCAN: u8 = 0xda;
const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
/// A block of 8 x 8 pixels takes at least one bit.
const MAX_PIXELS_PER_BYTE: u64 = 64 * 8;

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    // The decoder would paint the missing part grey and say nothing.
    if !from_first_scan(bytes).windows(2).any(|pair| pair == END_OF_IMAGE) {
        return Err(Error::Cut);
    }
    let max_pixels = bytes.len() as u64 * MAX_PIXELS_PER_BYTE;
    let image = decoder::run("JPEG", JpegDecoder::new(Cursor::new(bytes)), max_pixels)?;
    Ok(Image { lossy: true, ..image })
}

/// Skips the leading segments, since a thumbnail in one has an end marker of its own.
fn from_first_scan(bytes: &[u8]) -> &[u8] {
    let mut rest = &bytes[2..];
    loop {
        rest = match *rest {
            [0xff, 0xff, ..] => &rest[1..],
            [0xff, marker, high, low, ..] if marker != START_OF_SCAN => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            _ => return rest,
        };
    }
}
