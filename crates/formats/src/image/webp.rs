//! WebP.

use std::io::Cursor;

use image::codecs::webp::WebPDecoder;

use super::decoder;
use crate::error::{Error, Result};
use crate::model::Image;

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let riff_len = u32::from_le_bytes([bytes[4], bytes[5], bytes[6], bytes[7]]);
    if bytes.len() - 8 < riff_len as usize {
        return Err(Error::Cut);
    }
    let mut header = image_webp::WebPDecoder::new(Cursor::new(bytes))
        .map_err(|error| Error::undecodable("WebP", error))?;
    if header.num_frames() > 1 {
        return Err(Error::Video("an animation", ""));
    }
    // A picture of one colour takes a few bytes at any size.
    let image = decoder::run("WebP", WebPDecoder::new(Cursor::new(bytes)), u64::MAX)?;
    Ok(Image { lossy: header.is_lossy(), ..image })
}
