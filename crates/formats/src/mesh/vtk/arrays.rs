//! The numbers of a `.vtu` file's arrays: text, base64 or raw; inline or appended; compressed or
//! not.

use std::borrow::Cow;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::bufread::ZlibDecoder;
use rayon::prelude::*;
use roxmltree::Node;

use super::{number_type, xml};
use crate::error::{Error, Result, contain_panics, invalid};
use crate::mesh::scanner::{DOUBLE, Encoding, Scanner};
use crate::raster::{self, Kind, SampleType};

/// The most that LZ4 can shrink data by: each further byte of a match's length adds 255.
const LZ4_RATIO: u64 = 255;

/// Decompresses a block that should yield this many bytes.
type Decompress = fn(&[u8], usize) -> Result<Vec<u8>>;

/// What all the arrays of a file share.
pub(super) struct Arrays<'a> {
    byte_order: Encoding,
    /// The type of the lengths that come before binary data.
    length_type: SampleType,
    decompress: Option<Decompress>,
    appended: &'a [u8],
    appended_is_raw: bool,
}

impl<'a> Arrays<'a> {
    pub(super) fn new(root: Node, appended: &'a [u8]) -> Result<Self> {
        let is_wide = root.attribute("header_type") == Some("UInt64");
        Ok(Self {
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
            appended,
            appended_is_raw: root.children().any(|node| node.attribute("encoding") == Some("raw")),
        })
    }

    /// The numbers of a `<DataArray>`, which must have the length `expected` if that is given.
    pub(super) fn read(&self, array: Node, expected: Option<usize>) -> Result<Vec<f64>> {
        let name = array.attribute("Name").unwrap_or("Points");
        match (self.decode(array), expected) {
            (Ok(numbers), Some(len)) if numbers.len() != len => {
                Err(invalid!("the array {name:?} has {} numbers, not {len}", numbers.len()))
            }
            (Err(Error::Invalid(cause)), _) => Err(invalid!("in the array {name:?}, {cause}")),
            (outcome, _) => outcome,
        }
    }

    fn decode(&self, array: Node) -> Result<Vec<f64>> {
        let texts = array.children().filter(Node::is_text).filter_map(|node| node.text());
        let bytes = match array.attribute("format").unwrap_or("ascii") {
            "ascii" => return parse_text(&texts.collect::<String>()),
            "binary" => {
                let digits: String = texts.flat_map(str::split_ascii_whitespace).collect();
                self.unpack(Payload::new(digits.as_bytes(), false))?
            }
            "appended" => {
                let stored = self.appended.get(xml::count(array, "offset")?..).ok_or(Error::Cut)?;
                self.unpack(Payload::new(stored, self.appended_is_raw))?
            }
            other => return Err(invalid!("the format {other:?} is not known")),
        };
        let type_name = array.attribute("type").unwrap_or_default();
        let stored = number_type(type_name)
            .ok_or_else(|| invalid!("{type_name:?} is not a type of number"))?;
        Scanner::new(&bytes, self.byte_order).numbers(stored, bytes.len() / stored.bytes)
    }

    fn read_lengths(&self, payload: &mut Payload, count: usize) -> Result<Vec<usize>> {
        let bytes = payload.take(count.saturating_mul(self.length_type.bytes))?;
        let mut scanner = Scanner::new(&bytes, self.byte_order);
        (0..count).map(|_| scanner.index(self.length_type)).collect()
    }

    fn unpack(&self, mut payload: Payload) -> Result<Vec<u8>> {
        let Some(decompress) = self.decompress else {
            let len = self.read_lengths(&mut payload, 1)?[0];
            return Ok(payload.take(len)?.into_owned());
        };
        let header = self.read_lengths(&mut payload, 3)?;
        let (count, block_len, partial_len) = (header[0], header[1], header[2]);
        let stored_lens = self.read_lengths(&mut payload, count)?;
        let stored = payload.take(stored_lens.iter().copied().fold(0, usize::saturating_add))?;
        let mut scanner = Scanner::new(&stored, self.byte_order);
        let blocks =
            stored_lens.iter().map(|&len| scanner.take(len)).collect::<Result<Vec<_>>>()?;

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

fn parse_text(text: &str) -> Result<Vec<f64>> {
    let (mut scanner, mut numbers) = (Scanner::new(text.as_bytes(), Encoding::Text), Vec::new());
    while scanner.peek().is_some() {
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
struct Payload<'a> {
    stored: Scanner<'a>,
    is_raw: bool,
    /// What is left of the last group of base64 digits.
    decoded: Vec<u8>,
}

impl<'a> Payload<'a> {
    fn new(stored: &'a [u8], is_raw: bool) -> Self {
        Self { stored: Scanner::new(stored, Encoding::Text), is_raw, decoded: Vec::new() }
    }

    fn take(&mut self, len: usize) -> Result<Cow<'a, [u8]>> {
        if self.is_raw {
            return Ok(self.stored.take(len)?.into());
        }
        let groups = len.saturating_sub(self.decoded.len()).div_ceil(3);
        let outcome =
            STANDARD.decode_vec(self.stored.take(groups.saturating_mul(4))?, &mut self.decoded);
        outcome.map_err(|cause| invalid!("the base64 is damaged: {cause}"))?;
        let left = self.decoded.get(len..).ok_or(Error::Cut)?.to_vec();
        self.decoded.truncate(len);
        Ok(std::mem::replace(&mut self.decoded, left).into())
    }
}
