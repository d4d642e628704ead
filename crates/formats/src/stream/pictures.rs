//! PNM and PNG pictures one after another, cut apart without being decoded.

use std::io::{self, BufRead, Read};

use image::ImageError;
use image::codecs::pnm::{PnmDecoder, PnmSubtype, SampleEncoding};

use super::{Tape, sequel};
use crate::error::{Error, Result, contain_panics, invalid};
use crate::image::Encoded;
use crate::raster;

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

pub(crate) struct Pictures {
    tape: Tape,
    /// What has been read of the next picture.
    bytes: Vec<u8>,
}

impl Pictures {
    /// Whether these two bytes may be a picture's first.
    pub(crate) fn may_start_with(head: &[u8]) -> bool {
        matches!(head, [b'P', b'1'..=b'7'] | [0x89, b'P'])
    }

    /// From a tape whose first two bytes have been read.
    pub(crate) fn new(tape: Tape, head: Vec<u8>) -> Self {
        Self { tape, bytes: head }
    }

    pub(crate) fn tape(&self) -> &Tape {
        &self.tape
    }

    /// Whether another picture begins. Other bytes may trail a lone one.
    pub(crate) fn has_more(&mut self) -> Result<bool> {
        self.read_head()?;
        if Self::may_start_with(&self.bytes) {
            return Ok(true);
        }
        self.tape.append(&mut self.bytes, sequel::HEAD_LEN)?;
        sequel::refuse(&self.bytes).map(|()| false)
    }

    pub(crate) fn next(&mut self) -> Result<Option<Encoded>> {
        self.read_head()?;
        let samples = match self.bytes[..] {
            [] => return Ok(None),
            [b'P' | 0x89] => Err(Error::Cut),
            [b'P', b'1'..=b'7'] => self.read_pnm(),
            [0x89, b'P'] => self.read_png(),
            _ => Err(not_a_picture()),
        }?;
        let picture = Encoded::new(std::mem::take(&mut self.bytes).into())?;
        let mut picture = picture.ok_or_else(not_a_picture)?;
        picture.samples = Some(samples);
        Ok(Some(picture))
    }

    /// The first picture, which its decoder may still make something of if it is not whole.
    pub(crate) fn first_or_part(&mut self) -> Result<Option<Encoded>> {
        match self.next() {
            Err(Error::Cut) => Encoded::new(std::mem::take(&mut self.bytes).into()),
            outcome => outcome,
        }
    }

    /// Passes the blanks, padding and comments between pictures, and reads two bytes.
    fn read_head(&mut self) -> Result<()> {
        while self.bytes.is_empty() {
            match self.tape.reader.fill_buf()?.first() {
                None => break,
                Some(b'#') => drop(self.tape.reader.skip_until(b'\n')?),
                Some(byte) if byte.is_ascii_whitespace() || *byte == 0 => {
                    self.tape.reader.consume(1)
                }
                Some(_) => drop(self.tape.append(&mut self.bytes, 2)?),
            }
        }
        Ok(())
    }

    /// Reads up to the end of the last chunk, and returns the most samples that there may be.
    fn read_png(&mut self) -> Result<u64> {
        self.tape.append_exactly(&mut self.bytes, 6)?;
        if self.bytes != PNG_SIGNATURE {
            return Err(not_a_picture());
        }
        loop {
            let start = self.bytes.len();
            self.tape.append_exactly(&mut self.bytes, 8)?;
            let (len, kind) = self.bytes[start..].split_at(4);
            let (len, is_last) = (raster::unsigned(len, true), kind == b"IEND");
            self.tape.append_exactly(&mut self.bytes, len + 4)?;
            if is_last {
                let header =
                    png::Decoder::new(io::Cursor::new(&self.bytes)).read_header_info().map(|it| {
                        raster::product(&[
                            it.width as usize,
                            it.height as usize,
                            it.color_type.samples(),
                        ])
                    });
                return Ok(header.unwrap_or(u64::MAX));
            }
        }
    }

    /// Reads up to the last sample, and returns how many there are.
    fn read_pnm(&mut self) -> Result<u64> {
        let magic = [self.bytes[0], self.bytes[1]];
        let reader = magic.chain(Recorder {
            tape: &mut self.tape,
            kept: &mut self.bytes,
            has_failed: false,
        });
        let (_, header) = contain_panics(|| match PnmDecoder::new(reader) {
            Ok(decoder) => Ok(decoder.into_inner()),
            Err(ImageError::IoError(error)) => Err(error.into()),
            Err(error) => Err(Error::undecodable("PNM", error)),
        })?;
        let (width, height) = (header.width() as usize, header.height() as usize);
        raster::check_points(&[width, height])?;
        let channels = match header.subtype() {
            PnmSubtype::Pixmap(_) => 3,
            _ => header.as_arbitrary().map_or(1, |pam| pam.depth as usize),
        };
        let (samples, is_bits) =
            (raster::product(&[width, height, channels]), header.as_bitmap().is_some());
        match header.subtype().sample_encoding() {
            SampleEncoding::Ascii => self.read_words(samples, is_bits),
            SampleEncoding::Binary => {
                let bytes = if header.maximal_sample() > 255 { 2 } else { 1 };
                let len = if is_bits {
                    raster::product(&[width.div_ceil(8), height])
                } else {
                    samples.saturating_mul(bytes)
                };
                self.tape.append_exactly(&mut self.bytes, len)
            }
        }?;
        Ok(samples)
    }

    /// Reads so many numbers. Bits need no blanks between them.
    fn read_words(&mut self, mut count: u64, is_bits: bool) -> Result<()> {
        let (mut bytes, mut in_word) = (self.tape.reader.by_ref().bytes(), false);
        while count > 0 {
            let Some(byte) = bytes.next().transpose()? else {
                return if in_word && count == 1 { Ok(()) } else { Err(Error::Cut) };
            };
            self.bytes.push(byte);
            let is_ink = !byte.is_ascii_whitespace();
            count -= u64::from(if is_bits { is_ink } else { in_word && !is_ink });
            in_word = is_ink && !is_bits;
        }
        Ok(())
    }
}

fn not_a_picture() -> Error {
    invalid!("these bytes are not a PNM or PNG picture")
}

/// Keeps what a decoder reads. The end of the input is an error.
struct Recorder<'a> {
    tape: &'a mut Tape,
    kept: &'a mut Vec<u8>,
    has_failed: bool,
}

impl Read for Recorder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Inside a comment, the decoder would pass over one error after another for ever.
        if self.has_failed {
            return Ok(0);
        }
        let read = match self.tape.reader.read(buffer) {
            Ok(0) => Err(io::ErrorKind::UnexpectedEof.into()),
            read => read,
        };
        self.has_failed = read.as_ref().is_err_and(|it| it.kind() != io::ErrorKind::Interrupted);
        read.inspect(|&len| self.kept.extend(&buffer[..len]))
    }
}
