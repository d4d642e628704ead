//! The numbers of a `.vtu` file's arrays: text, base64 or raw; inline or appended; compressed or
//! not.

use std::borrow::Cow;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::bufread::ZlibDecoder;
use rayon::prelude::*;
use roxmltree::Node;

use super::number_type;
use crate::error::{Error, Result, contain_panics, invalid};
use crate::raster::{self, Kind, SampleType};
use crate::scanner::{DOUBLE, Encoding, Scanner};
use crate::window::Window;

/// The most that LZ4 can shrink data by: each further byte of a match's length adds 255.
const LZ4_RATIO: u64 = 255;

/// Decompresses a block that should yield this many bytes.
type Decompress = fn(&[u8], usize) -> Result<Vec<u8>>;

/// How binary data is stored.
#[derive(Clone, Copy)]
struct Packing {
    byte_order: Encoding,
    /// The type of the lengths that come before the data.
    length_type: SampleType,
    decompress: Option<Decompress>,
}

/// What all the arrays of a file share.
pub(super) struct Arrays<'a, 'b> {
    packing: Packing,
    /// Stays at the start of the appended data, and grows as far as the arrays that are read.
    appended: &'a mut Window<'b>,
    appended_is_raw: bool,
}

impl<'a, 'b> Arrays<'a, 'b> {
    pub(super) fn new(root: Node, appended: &'a mut Window<'b>) -> Result<Self> {
        let is_wide = root.attribute("header_type") == Some("UInt64");
        let packing = Packing {
            byte_order: match root.attribute("byte_order") {
                Some("BigEndian") => Encoding::BigEndian,
                _ => Encoding::LittleEndian,
            },
            length_type: SampleType::new(Kind::Unsigned, if is_wide { 8 } else { 4 }),
            decompress: match root.attribute("compressor") {
                None | Some("") => None,
                Some("vtkZLibDataCompressor") => Some(decompress_zlib),
                Some("vtkLZ4DataCompressor") => Some(decompress_lz4),
                Some(other) => {
                    return Err(invalid!("{other} is not supported: save it with zlib or LZ4"));
                }
            },
        };
        let appended_is_raw = root.children().any(|node| node.attribute("encoding") == Some("raw"));
        Ok(Self { packing, appended, appended_is_raw })
    }

    /// The numbers of a `<DataArray>`, which must have the length `expected` if that is given.
    pub(super) fn read(&mut self, array: Node, expected: Option<usize>) -> Result<Vec<f64>> {
        let name = array.attribute("Name").unwrap_or("Points");
        match (self.decode(array), expected) {
            (Ok(numbers), Some(len)) if numbers.len() != len => {
                Err(invalid!("the array {name:?} has {} numbers, not {len}", numbers.len()))
            }
            (Err(Error::Invalid(cause)), _) => Err(invalid!("in the array {name:?}, {cause}")),
            (outcome, _) => outcome,
        }
    }

    fn decode(&mut self, array: Node) -> Result<Vec<f64>> {
        let texts = array.children().filter(Node::is_text).filter_map(|node| node.text());
        let bytes = match array.attribute("format").unwrap_or("ascii") {
            "ascii" => return parse_text(texts.collect()),
            "binary" => {
                let digits: String = texts.flat_map(str::split_ascii_whitespace).collect();
                self.packing.unpack(Payload::new(
                    &mut Window::holding(digits.into_bytes()),
                    0,
                    false,
                ))?
            }
            "appended" => {
                let offset = count(array, "offset")?;
                self.packing.unpack(Payload::new(self.appended, offset, self.appended_is_raw))?
            }
            other => return Err(invalid!("the format {other:?} is not known")),
        };
        let type_name = array.attribute("type").unwrap_or_default();
        let stored = number_type(type_name)
            .ok_or_else(|| invalid!("{type_name:?} is not a type of number"))?;
        let count = bytes.len() / stored.bytes;
        Scanner::new(&mut Window::holding(bytes), self.packing.byte_order).numbers(stored, count)
    }
}

impl Packing {
    fn read_lengths(self, payload: &mut Payload, count: usize) -> Result<Vec<usize>> {
        let bytes = payload.take(count.saturating_mul(self.length_type.bytes))?;
        let mut window = Window::holding(bytes.into_owned());
        let mut scanner = Scanner::new(&mut window, self.byte_order);
        (0..count).map(|_| scanner.index(self.length_type)).collect()
    }

    fn unpack(self, mut payload: Payload) -> Result<Vec<u8>> {
        let Some(decompress) = self.decompress else {
            let len = self.read_lengths(&mut payload, 1)?[0];
            return Ok(payload.take(len)?.into_owned());
        };
        let header = self.read_lengths(&mut payload, 3)?;
        let (count, block_len, partial_len) = (header[0], header[1], header[2]);
        let stored_lens = self.read_lengths(&mut payload, count)?;
        let stored = payload.take(stored_lens.iter().copied().fold(0, usize::saturating_add))?;
        let mut rest = &stored[..];
        let blocks: Vec<_> = stored_lens.iter().map_while(|&len| rest.split_off(..len)).collect();

        let blocks = blocks.into_par_iter().enumerate().map(|(index, block)| {
            let len = if index + 1 == count && partial_len > 0 { partial_len } else { block_len };
            match contain_panics(|| decompress(block, len))? {
                bytes if bytes.len() == len => Ok(bytes),
                _ => Err(invalid!("a compressed block does not have its declared length")),
            }
        });
        Ok(blocks.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>>>()?.concat())
    }
}

fn parse_text(text: String) -> Result<Vec<f64>> {
    let mut window = Window::holding(text.into_bytes());
    let (mut scanner, mut numbers) = (Scanner::new(&mut window, Encoding::Text), Vec::new());
    while scanner.has_word()? {
        numbers.push(scanner.number(DOUBLE)?);
    }
    Ok(numbers)
}

fn decompress_zlib(block: &[u8], len: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // Asking for one byte more reaches the checksum.
    let outcome = ZlibDecoder::new(block).take(len as u64 + 1).read_to_end(&mut bytes);
    outcome.map(|_| bytes).map_err(|cause| invalid!("the zlib data is damaged: {cause}"))
}

fn decompress_lz4(block: &[u8], len: usize) -> Result<Vec<u8>> {
    raster::check_fits(len as u64, block.len() as u64 * LZ4_RATIO)?;
    let mut bytes = raster::zeroed(len as u64)?;
    let found = lz4_flex::block::decompress_into(block, &mut bytes)
        .map_err(|cause| invalid!("the LZ4 data is damaged: {cause}"))?;
    bytes.truncate(found);
    Ok(bytes)
}

/// The stored bytes of an array. Base64 may or may not start afresh after the lengths.
struct Payload<'a, 'b> {
    stored: &'a mut Window<'b>,
    offset: usize,
    is_raw: bool,
    /// What is left of the last group of base64 digits.
    decoded: Vec<u8>,
}

impl<'a, 'b> Payload<'a, 'b> {
    fn new(stored: &'a mut Window<'b>, offset: usize, is_raw: bool) -> Self {
        Self { stored, offset, is_raw, decoded: Vec::new() }
    }

    fn take(&mut self, len: usize) -> Result<Cow<'_, [u8]>> {
        let digits = len.saturating_sub(self.decoded.len()).div_ceil(3).saturating_mul(4);
        let start = self.offset;
        self.offset = start.saturating_add(if self.is_raw { len } else { digits });
        let stored = self.stored.fill(self.offset)?.get(start..self.offset).ok_or(Error::Cut)?;
        if self.is_raw {
            return Ok(stored.into());
        }
        let outcome = STANDARD.decode_vec(stored, &mut self.decoded);
        outcome.map_err(|cause| invalid!("the base64 is damaged: {cause}"))?;
        let left = self.decoded.get(len..).ok_or(Error::Cut)?.to_vec();
        self.decoded.truncate(len);
        Ok(std::mem::replace(&mut self.decoded, left).into())
    }
}

pub(super) fn count(node: Node, attribute: &str) -> Result<usize> {
    let count = node.attribute(attribute).and_then(|value| value.trim().parse().ok());
    count.ok_or_else(|| invalid!("its <{}> has no valid {attribute}", node.tag_name().name()))
}
