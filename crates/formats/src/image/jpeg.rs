//! JPEG.

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::decoder::Declared;
use crate::error::{Error, Result};
use crate::model::Image;
use crate::stream::sequel;
use crate::tiff;

const START: [u8; 2] = [0xff, 0xd8];
const END_OF_IMAGE: u8 = 0xd9;
const APP1: u8 = 0xe1;
const APP2: u8 = 0xe2;
/// A block of 8 x 8 pixels takes at least one bit.
const MAX_PIXELS_PER_BYTE: u64 = 64 * 8;

pub(super) fn decode(bytes: &[u8]) -> Result<Image> {
    // The decoder would paint the missing part grey and say nothing.
    Outline::of(bytes).ok_or(Error::Cut)?;
    refuse_stream(bytes)?;
    let explain = |error| Error::undecodable("JPEG", error);
    let lenient = DecoderOptions::default().set_strict_mode(false);
    let options = lenient.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(explain)?;
    let ((width, height), stored) =
        decoder.dimensions().zip(decoder.input_colorspace()).ok_or(Error::Cut)?;
    let colours = if stored == ColorSpace::Luma { stored } else { ColorSpace::RGB };
    let dim = (height, width, colours.num_components());
    decoder.set_options(options.jpeg_set_out_colorspace(colours));
    let image = Declared { dim, sample_bytes: 1, exif: decoder.exif().cloned() }
        .decode(bytes.len() as u64 * MAX_PIXELS_PER_BYTE, |pixels| {
            decoder.decode_into(pixels).map_err(explain)
        })?;
    Ok(Image { lossy: true, ..image })
}

/// Refuses bytes that start with two pictures or more. What a camera appends to its own is none.
pub(crate) fn refuse_stream(bytes: &[u8]) -> Result<()> {
    let Some(first) = Outline::of(bytes) else { return Ok(()) };
    let others: Vec<_> = std::iter::successors(first.next(), Outline::next).collect();
    let is_stream = match first.listed_parts {
        Some(parts) => others.len() > parts,
        // One of the same size may still be a map of depth or gain.
        None if first.has_exif => {
            others.iter().any(|other| other.has_exif)
                || others.iter().filter(|other| other.size == first.size).count() > 1
        }
        None if sequel::unpadded(first.rest).starts_with(&START) => true,
        None => return sequel::refuse(first.rest),
    };
    if is_stream { Err(Error::Video("a stream of JPEGs", "-f mjpeg ")) } else { Ok(()) }
}

/// What the markers of one whole JPEG say.
#[derive(Default)]
struct Outline<'a> {
    has_exif: bool,
    /// Its precision, height and width.
    size: Option<&'a [u8]>,
    /// How many of the JPEGs that follow its index claims.
    listed_parts: Option<usize>,
    /// All that follows it.
    rest: &'a [u8],
}

impl<'a> Outline<'a> {
    /// Segments are passed whole, since a thumbnail in one has an end marker of its own.
    fn of(bytes: &'a [u8]) -> Option<Self> {
        let mut outline = Self { rest: bytes.strip_prefix(&START)?, ..Self::default() };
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

    fn next(&self) -> Option<Self> {
        Self::of(sequel::unpadded(self.rest))
    }

    fn note(&mut self, marker: u8, segment: &'a [u8]) {
        if (0xc0..=0xc2).contains(&marker) {
            self.size = segment.get(..5);
        }
        self.has_exif |= marker == APP1 && segment.starts_with(b"Exif\0");
        if let Some(index) = segment.strip_prefix(b"MPF\0").filter(|_| marker == APP2) {
            self.listed_parts = tiff::appended_parts(index);
        }
    }
}
