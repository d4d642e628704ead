//! Notices a second file behind one whose format has no place for it, lest it be dropped in silence.

use crate::error::{Error, Result, invalid};
use crate::npy::header::MAGIC;
use crate::source::Source;
use crate::{raster, tiff};

/// Enough for some padding and any format's first bytes.
pub(crate) const HEAD_LEN: u64 = 256;

/// The bytes after any blanks and zeros, with which writers fill a block or end a record.
pub(crate) fn unpadded(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().take_while(|byte| **byte == 0 || byte.is_ascii_whitespace()).count()..]
}

/// Where a BMP or WebP picture says that it ends.
pub(crate) fn stated_len(head: &[u8]) -> Option<u64> {
    let number = |start| head.get(start..start + 4).map(|bytes| raster::unsigned(bytes, false));
    match head {
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => number(2).filter(|&len| len > 0),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(8 + number(4)?),
        _ => None,
    }
}

/// Refuses bytes behind a picture or an array that start another.
pub(crate) fn refuse(rest: &[u8]) -> Result<()> {
    let head = unpadded(rest);
    let is_picture = matches!(
        head,
        [0xff, 0xd8, 0xff, ..]
            | [0x89, b'P', b'N', b'G', ..]
            | [b'P', b'1'..=b'7', b' ' | b'\n', ..]
    );
    let is_array = tiff::has_magic(head) || head.starts_with(MAGIC);
    if is_picture || is_array || stated_len(head).is_some() {
        return Err(refusal());
    }
    Ok(())
}

pub(crate) fn refusal() -> Error {
    invalid!(
        "a second picture or array follows the first; --frames all reads such a stream only if it \
         is all PNM or PNG"
    )
}

/// What lies at `end` in a source, which may be shorter.
pub(crate) fn behind(source: &Source, end: u64) -> Result<Vec<u8>> {
    source.stream_from(end.min(source.len()), false)?.head(HEAD_LEN)
}
