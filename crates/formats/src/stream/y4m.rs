//! YUV4MPEG2, of which the Y plane is read.
//!
//! The `y4m` crate lacks several of `ffmpeg`'s colour spaces, takes a cut frame for the end, and
//! cannot leave a frame in its file for another thread.

use std::io::{self, BufRead, Read};

use super::Tape;
use crate::array::{Array, Data};
use crate::error::{Error, Result, invalid};
use crate::model::Axis;
use crate::raster::{self, Kind, SampleType};

const MAGIC: &str = "YUV4MPEG2";
const FRAME: &[u8] = b"FRAME";
const MAX_LINE_LEN: u64 = 4096;

/// Each sampling's planes after Y: how many, and by what factors they are narrower and lower.
const SAMPLINGS: [(&str, [usize; 3]); 6] = [
    ("mono", [0, 1, 1]),
    ("411", [2, 4, 1]),
    ("420", [2, 2, 2]),
    ("422", [2, 2, 1]),
    ("444alpha", [3, 1, 1]),
    ("444", [2, 1, 1]),
];

pub(crate) struct Y4m {
    tape: Tape,
    /// How many bytes have been passed.
    position: u64,
    width: usize,
    height: usize,
    bits: usize,
    /// The bytes of the Y plane, and of all the others.
    plane_len: u64,
    others_len: u64,
    /// Whether `ffmpeg` may have cut each row of the other planes a byte short.
    may_be_ragged: bool,
}

impl Y4m {
    pub(crate) fn may_start_with(head: &[u8]) -> bool {
        MAGIC.as_bytes().starts_with(head)
    }

    /// Reads the rest of the header, of which `line` has been read.
    pub(crate) fn open(mut tape: Tape, mut line: Vec<u8>) -> Result<Self> {
        read_line(&mut tape, &mut line)?;
        let header = String::from_utf8_lossy(&line);
        let tags = header.strip_prefix(MAGIC).ok_or_else(|| invalid!("not a Y4M header"))?;
        let tag = |name| tags.split_ascii_whitespace().find_map(|tag| tag.strip_prefix(name));
        let side = |name| {
            let side = tag(name).and_then(|value| value.parse().ok());
            side.ok_or_else(|| invalid!("its Y4M header has no whole number for {name}"))
        };
        let (width, height) = (side("W")?, side("H")?);
        raster::check_points(&[width, height])?;

        let space = tag("C").or(tag("XYSCSS=")).unwrap_or("420").to_lowercase();
        let ([planes, narrower, lower], bits) = parse_space(&space)
            .ok_or_else(|| invalid!("Y4M's colour space {space} is not supported"))?;
        let bytes = bits.div_ceil(8);
        Ok(Self {
            position: line.len() as u64,
            plane_len: raster::product(&[width, height, bytes]),
            others_len: raster::product(&[
                planes,
                width.div_ceil(narrower),
                height.div_ceil(lower),
                bytes,
            ]),
            may_be_ragged: bytes > 1 && width % narrower != 0,
            tape,
            width,
            height,
            bits,
        })
    }

    pub(crate) fn has_colour(&self) -> bool {
        self.others_len > 0
    }

    pub(crate) fn tape(&self) -> &Tape {
        &self.tape
    }

    /// How many frames a file has, unless they have tags.
    pub(crate) fn likely_count(&self) -> Option<usize> {
        let frame_len = FRAME.len() as u64 + 1 + self.plane_len + self.others_len;
        Some((self.tape.file.as_ref()?.len() / frame_len) as usize)
    }

    pub(crate) fn has_more(&mut self) -> Result<bool> {
        Ok(!self.tape.reader.fill_buf()?.is_empty())
    }

    pub(crate) fn next(&mut self) -> Result<Option<Array>> {
        self.has_more()?.then(|| self.read_frame()).transpose().map_err(|error| match error {
            Error::Cut | Error::Invalid(_) if self.may_be_ragged => invalid!(
                "{error}; some versions of ffmpeg write odd widths in deep colour wrongly, so give \
                 it -pix_fmt gray16le"
            ),
            error => error,
        })
    }

    fn read_frame(&mut self) -> Result<Array> {
        let mut line = Vec::new();
        read_line(&mut self.tape, &mut line)?;
        if !line.starts_with(FRAME) {
            return Err(invalid!("it does not start with FRAME: the stream is damaged"));
        }
        let (start, len) = (self.position + line.len() as u64, self.plane_len + self.others_len);
        self.position = start + len;
        let (source, start) = match &self.tape.file {
            Some(file) if file.len() < self.position => return Err(Error::Cut),
            Some(file) => {
                (self.tape.reader.seek_relative(len as i64).map(|()| file.clone())?, start)
            }
            None => (self.take_plane()?.into(), 0),
        };
        let data = Data {
            start,
            ..Data::new(source, SampleType::new(Kind::Unsigned, self.bits.div_ceil(8)))
        };
        let axes = vec![(Axis::Y, self.height), (Axis::X, self.width)];
        Ok(Array::plain(axes, data, f64::from((1 << self.bits) - 1)))
    }

    fn take_plane(&mut self) -> Result<Vec<u8>> {
        let mut plane = Vec::new();
        self.tape.append_exactly(&mut plane, self.plane_len)?;
        let passed =
            io::copy(&mut self.tape.reader.by_ref().take(self.others_len), &mut io::sink())?;
        if passed == self.others_len { Ok(plane) } else { Err(Error::Cut) }
    }
}

fn read_line(tape: &mut Tape, line: &mut Vec<u8>) -> Result<()> {
    match tape.reader.by_ref().take(MAX_LINE_LEN).read_until(b'\n', line)? as u64 {
        _ if line.ends_with(b"\n") => Ok(()),
        MAX_LINE_LEN => Err(invalid!("a Y4M header has no end: the stream is damaged")),
        _ => Err(Error::Cut),
    }
}

/// The sampling and the bits of a name such as `mono`, `420jpeg` or `422p10`.
fn parse_space(space: &str) -> Option<([usize; 3], usize)> {
    let (rest, sampling) = SAMPLINGS
        .iter()
        .find_map(|&(name, sampling)| Some((space.strip_prefix(name)?, sampling)))?;
    let bits = match rest {
        "" | "jpeg" | "mpeg2" | "paldv" => 8,
        bits => bits.trim_start_matches('p').parse().ok()?,
    };
    (8..=16).contains(&bits).then_some((sampling, bits))
}
