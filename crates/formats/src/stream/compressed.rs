//! Tells compressed video by its first bytes, since a pipe of it might never end.

use super::{Tape, sequel};
use crate::error::{Error, Result};
use crate::image::jpeg;
use crate::source::Source;

/// The brands of MP4's container that hold a photograph.
const STILLS: [&[u8]; 5] = [b"heic", b"heix", b"mif1", b"avif", b"crx "];

pub(crate) fn refuse_video(head: &[u8]) -> Result<()> {
    let has =
        |offset: usize, mark: &[u8]| head.get(offset..).is_some_and(|it| it.starts_with(mark));
    let kinds = [
        (has(4, b"ftyp") && !STILLS.iter().any(|brand| has(8, brand)), "MP4 or QuickTime video"),
        (has(4, b"moov") || has(4, b"mdat") || has(4, b"wide"), "QuickTime video"),
        (has(0, b"\x1a\x45\xdf\xa3"), "MKV or WebM video"),
        (has(0, b"RIFF") && has(8, b"AVI "), "AVI video"),
        (has(0, b"\x47\x40") && has(188, b"\x47") || has(0, b"\0\0\x01\xba"), "MPEG video"),
        (has(0, b"\0\0\0\x01"), "H.264 or H.265 video"),
        (has(0, b"FLV\x01") || has(0, b"nut/multimedia") || has(0, b"OggS"), "video"),
        (has(0, b"--") && head.windows(10).take(200).any(|it| it == b"image/jpeg"), "MJPEG video"),
        (has(0, b"GIF8"), "a GIF"),
    ];
    let kind = kinds.into_iter().find(|&(matches, _)| matches);
    kind.map_or(Ok(()), |(_, kind)| Err(Error::Video(kind, "")))
}

/// All of a tape from which `bytes` have been read.
pub(crate) fn whole_source(mut tape: Tape, mut bytes: Vec<u8>) -> Result<Source> {
    if let Some(file) = tape.file {
        return Ok(file);
    }
    // Doubling keeps the looks cheap.
    for len in (10..u64::BITS).map(|bits| 1 << bits) {
        if !tape.append(&mut bytes, len)? || will_be_refused(&bytes) {
            break;
        }
    }
    Ok(bytes.into())
}

fn will_be_refused(bytes: &[u8]) -> bool {
    let rest = sequel::stated_len(bytes).and_then(|len| bytes.get(len as usize..));
    let checks =
        [refuse_video(bytes), jpeg::refuse_stream(bytes), sequel::refuse(rest.unwrap_or(&[]))];
    checks.iter().any(Result::is_err)
}
