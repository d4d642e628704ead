//! JPEG.

use std::io::Cursor;

use image::codecs::jpeg::JpegDecoder;

use super::decoder;
use crate::error::{Error, Result};
use crate::model::Image;
use crate::tiff;

const START: [u8; 3] = [0xff, 0xd8, 0xff];
const END_OF_IMAGE: u8 = 0xd9;
const APP1: u8 = 0xe1;
const APP2: u8 = 0xe2;
/// A block of 8 x 8 pixels takes at least one bit.
const MAX_PIXELS_PER_BYTE: u64 = 64 * 8;

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    // The decoder would paint the missing part grey and say nothing.
    Outline::of(bytes).ok_or(Error::Cut)?;
    if is_stream(bytes) {
        return Err(Error::Video("a stream of JPEGs", "-f mjpeg "));
    }
    let max_pixels = bytes.len() as u64 * MAX_PIXELS_PER_BYTE;
    let image = decoder::run("JPEG", JpegDecoder::new(Cursor::new(bytes)), max_pixels)?;
    Ok(Image { lossy: true, ..image })
}

/// Whether these bytes start with two pictures or more. What a camera appends to its own is none.
pub(crate) fn is_stream(bytes: &[u8]) -> bool {
    let Some(first) = Outline::of(bytes) else { return false };
    let mut others = std::iter::successors(Outline::of(first.rest), |last| Outline::of(last.rest));
    match first.listed_parts {
        Some(parts) => others.nth(parts).is_some(),
        None if first.has_exif => others.any(|other| other.has_exif),
        None => first.rest.starts_with(&START),
    }
}

/// What the markers of one whole JPEG say.
#[derive(Default)]
struct Outline<'a> {
    has_exif: bool,
    /// How many of the JPEGs that follow its index claims.
    listed_parts: Option<usize>,
    /// All that follows it.
    rest: &'a [u8],
}

impl<'a> Outline<'a> {
    /// Segments are passed whole, since a thumbnail in one has an end marker of its own.
    fn of(bytes: &'a [u8]) -> Option<Self> {
        let mut outline = Self { rest: bytes.strip_prefix(&START[..2])?, ..Self::default() };
        loop {
            let rest = &outline.rest[memchr::memchr(0xff, outline.rest)? + 1..];
            outline.rest = match *rest {
                [END_OF_IMAGE, ..] => return Some(Self { rest: &rest[1..], ..outline }),
                [marker @ (0xc0..=0xcf | 0xda..=0xfe), high, low, ..] => {
                    let len = usize::from(u16::from_be_bytes([high, low]));
                    let (segment, rest) = rest.split_at_checked(1 + len)?;
                    outline.note(marker, segment.get(3..).unwrap_or_default());
                    rest
                }
                _ => rest,
            };
        }
    }

    fn note(&mut self, marker: u8, segment: &[u8]) {
        self.has_exif |= marker == APP1 && segment.starts_with(b"Exif\0");
        if let Some(index) = segment.strip_prefix(b"MPF\0").filter(|_| marker == APP2) {
            self.listed_parts = tiff::appended_parts(index);
        }
    }
}
