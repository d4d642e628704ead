//! The ways in which a strip or tile is compressed.

use std::io::{self, Read};

use fax::Color;
use fax::decoder::{DecodeStatus, Group4Decoder, pels};
use flate2::bufread::ZlibDecoder;
use weezl::{BitOrder, LzwStatus};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::error::{Error, Result, contain_panics, invalid};
use crate::source::DEFLATE_RATIO;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Compression {
    None,
    Fax,
    Lzw,
    Jpeg,
    Deflate,
    PackBits,
    Zstandard,
}

/// What some methods must be told of the strips or tiles of a page.
pub(super) struct ChunkShape {
    pub(super) width: usize,
    pub(super) row_len: usize,
    /// A JPEG file with no picture, whose tables all chunks share.
    pub(super) jpeg_tables: Vec<u8>,
}

impl Compression {
    pub(super) fn from_code(code: u16) -> Result<Self> {
        let name = match code {
            1 => return Ok(Self::None),
            4 => return Ok(Self::Fax),
            5 => return Ok(Self::Lzw),
            7 => return Ok(Self::Jpeg),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            34926 | 50000 => return Ok(Self::Zstandard),
            2 | 3 => "CCITT group 3",
            6 => "old-style JPEG",
            33003 | 33005 | 34712 => "JPEG 2000",
            34887 => "LERC",
            34925 => "LZMA",
            34933 => "PNG",
            50001 => "WebP",
            50002 | 52546 => "JPEG XL",
            _ => &format!("method {code}"),
        };
        Err(invalid!("TIFF compressed with {name} is not supported: save it with deflate or LZW"))
    }

    /// The most that it can shrink data by.
    pub(super) fn max_ratio(self) -> u64 {
        match self {
            Self::None => 1,
            Self::PackBits => 64,
            Self::Deflate => DEFLATE_RATIO,
            Self::Lzw | Self::Jpeg => 4096,
            // A block of 128 KB in four bytes.
            Self::Zstandard => 1 << 15,
            // A row of 8 KB in one bit.
            Self::Fax => 1 << 16,
        }
    }

    /// Fills `rows` with the first rows of a chunk.
    pub(super) fn expand(self, stored: &[u8], shape: &ChunkShape, rows: &mut [u8]) -> Result<()> {
        contain_panics(|| {
            let expanded = match self {
                Self::None => { stored }.read_exact(rows),
                Self::Fax => fax(stored, shape, rows),
                Self::Lzw => lzw(stored, rows),
                Self::Jpeg => jpeg(stored, shape, rows),
                Self::Deflate => ZlibDecoder::new(stored).read_exact(rows),
                Self::PackBits => pack_bits(stored, rows),
                Self::Zstandard => zstd::Decoder::with_buffer(stored)
                    .and_then(|mut decoder| decoder.read_exact(rows)),
            };
            expanded.map_err(|error| match error.kind() {
                io::ErrorKind::UnexpectedEof => Error::undecodable("TIFF", "its pixels end early"),
                _ => Error::undecodable("TIFF", error),
            })
        })
    }
}

fn lzw(mut stored: &[u8], mut rows: &mut [u8]) -> io::Result<()> {
    // Some writers leave out the end code, so nothing past the last row is looked at.
    let mut decoder = weezl::decode::Configuration::with_tiff_size_switch(BitOrder::Msb, 8)
        .with_yield_on_full_buffer(true)
        .build();
    while !rows.is_empty() {
        let step = decoder.decode_bytes(stored, rows);
        (stored, rows) = (&stored[step.consumed_in..], &mut rows[step.consumed_out..]);
        let goes_on = matches!(step.status.map_err(io::Error::other)?, LzwStatus::Ok);
        if !goes_on && step.consumed_out == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    Ok(())
}

fn pack_bits(mut stored: &[u8], mut rows: &mut [u8]) -> io::Result<()> {
    while !rows.is_empty() {
        let mut byte = [0];
        stored.read_exact(&mut byte)?;
        let code = byte[0] as i8;
        if code == i8::MIN {
            continue;
        }
        let len = rows.len().min(usize::from(code.unsigned_abs()) + 1);
        if code >= 0 {
            stored.read_exact(&mut rows[..len])?;
        } else {
            stored.read_exact(&mut byte)?;
            rows[..len].fill(byte[0]);
        }
        rows = &mut rows[len..];
    }
    Ok(())
}

fn fax(stored: &[u8], shape: &ChunkShape, rows: &mut [u8]) -> io::Result<()> {
    let width = u16::try_from(shape.width)
        .map_err(|_| io::Error::other("CCITT rows of over 65,535 pixels are not supported"))?;
    let mut decoder = Group4Decoder::new(stored.bytes(), width)?;
    for row in rows.chunks_mut(shape.row_len) {
        if decoder.advance().map_err(io::Error::other)? == DecodeStatus::End {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        row.fill(0);
        for (x, colour) in pels(decoder.transition(), width).enumerate() {
            row[x / 8] |= u8::from(colour == Color::Black) << (7 - x % 8);
        }
    }
    Ok(())
}

fn jpeg(stored: &[u8], shape: &ChunkShape, rows: &mut [u8]) -> io::Result<()> {
    // The tables lose their end marker and the chunk its start marker, which leaves one file.
    let file = match (&shape.jpeg_tables[..], stored) {
        ([tables @ .., _, _], [_, _, chunk @ ..]) => [tables, chunk].concat(),
        _ => stored.to_vec(),
    };
    // The crate's own limits are below what a strip may be.
    let defaults = DecoderOptions::default();
    let max_height = defaults.max_height().max(rows.len() / shape.row_len);
    let options = defaults.set_max_width(shape.width).set_max_height(max_height);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(&file[..]), options);
    decoder.decode_headers().map_err(io::Error::other)?;
    // The page says what the components are, so they stay as they are stored.
    let (info, components) =
        decoder.info().zip(decoder.input_colorspace()).ok_or(io::ErrorKind::InvalidData)?;
    if usize::from(info.width) * components.num_components() != shape.row_len {
        return Err(io::Error::other("a JPEG strip or tile has another size than its page says"));
    }
    decoder.set_options(options.jpeg_set_out_colorspace(components));
    decoder.decode().map_err(io::Error::other)?.as_slice().read_exact(rows)
}
