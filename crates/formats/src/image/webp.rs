//! WebP.

use std::io::Cursor;

use image_webp::{DecodingError, WebPDecoder};

use super::decoder::Declared;
use crate::error::{Error, Result};
use crate::model::Image;

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    let riff_len = u32::from_le_bytes([bytes[4], bytes[5], bytes[6], bytes[7]]);
    if bytes.len() - 8 < riff_len as usize {
        return Err(Error::Cut);
    }
    let explain = |error| match error {
        DecodingError::IoError(error) => Error::from(error),
        error => Error::undecodable("WebP", error),
    };
    let mut webp = WebPDecoder::new(Cursor::new(bytes)).map_err(explain)?;
    if webp.num_frames() > 1 {
        return Err(Error::Video("an animation", ""));
    }
    let (width, height) = webp.dimensions();
    let dim = (height as usize, width as usize, if webp.has_alpha() { 4 } else { 3 });
    let declared = Declared { dim, sample_bytes: 1, exif: webp.exif_metadata().map_err(explain)? };
    // A picture of one colour takes a few bytes at any size.
    let image = declared.decode(u64::MAX, |bytes| webp.read_image(bytes).map_err(explain))?;
    Ok(Image { lossy: webp.is_lossy(), ..image })
}
