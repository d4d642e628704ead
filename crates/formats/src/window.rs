//! A view that slides over a stream, so that a file is never in memory whole.

use std::fmt::Display;
use std::io::{self, BufRead, Read};

use crate::error::{Error, Result, invalid};

/// The longest line or word that is held.
pub(crate) const MAX_SPAN: usize = 1_000_000;
/// The least that is read at a time.
const CHUNK_LEN: usize = 1 << 18;
/// The most that a prompt window reads at a time.
const PIECE_LEN: usize = 1 << 16;

pub(crate) struct Window<'a> {
    reader: Box<dyn Read + Send + 'a>,
    is_prompt: bool,
    has_ended: bool,
    held: Vec<u8>,
    /// How many of the held bytes have been passed, and how many came before them.
    start: usize,
    dropped: usize,
    line: usize,
    /// The last byte passed, since CR and LF may arrive apart.
    previous: u8,
}

impl<'a> Window<'a> {
    pub(crate) fn new(reader: impl Read + Send + 'a) -> Self {
        let (reader, held, is_prompt, has_ended) = (Box::new(reader), Vec::new(), false, false);
        Self { reader, is_prompt, has_ended, held, start: 0, dropped: 0, line: 1, previous: 0 }
    }

    /// One that neither waits for bytes nor fails at them before they are needed.
    pub(crate) fn prompt(reader: impl Read + Send + 'a) -> Self {
        Self { is_prompt: true, ..Self::new(reader) }
    }

    /// Over bytes that are in memory already.
    pub(crate) fn holding(held: Vec<u8>) -> Self {
        Self { held, has_ended: true, ..Self::new(io::empty()) }
    }

    pub(crate) fn offset(&self) -> usize {
        self.dropped + self.start
    }

    pub(crate) fn line_number(&self) -> usize {
        self.line
    }

    /// What has been read and not yet passed.
    #[inline]
    pub(crate) fn rest(&self) -> &[u8] {
        &self.held[self.start..]
    }

    /// At least the next `len` bytes, or all that are left. Memory is taken as they come.
    #[inline]
    pub(crate) fn fill(&mut self, len: usize) -> io::Result<&[u8]> {
        if self.rest().len() < len && !self.has_ended {
            self.read_more(len - self.rest().len())?;
        }
        Ok(self.rest())
    }

    #[cold]
    fn read_more(&mut self, len: usize) -> io::Result<()> {
        self.held.drain(..self.start);
        self.dropped += std::mem::take(&mut self.start);
        if self.is_prompt {
            return self.read_pieces(self.held.len().saturating_add(len));
        }
        let len = len.max(CHUNK_LEN);
        self.has_ended = self.reader.by_ref().take(len as u64).read_to_end(&mut self.held)? < len;
        Ok(())
    }

    /// Takes what has come, until `len` bytes are held.
    fn read_pieces(&mut self, len: usize) -> io::Result<()> {
        while self.held.len() < len && !self.has_ended {
            let before = self.held.len();
            self.held.resize(before + PIECE_LEN, 0);
            let read = self.reader.read(&mut self.held[before..]);
            self.held.truncate(before + read.as_ref().unwrap_or(&0));
            if !read.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::Interrupted) {
                self.has_ended = read? == 0;
            }
        }
        Ok(())
    }

    /// Passes bytes that are held, and whose line breaks do not count.
    #[inline]
    pub(crate) fn advance(&mut self, len: usize) -> &[u8] {
        self.start += len;
        let passed = &self.held[self.start - len..self.start];
        self.previous = passed.last().copied().unwrap_or(self.previous);
        passed
    }

    /// Passes text that is held, and has so many line breaks.
    pub(crate) fn pass_lines(&mut self, len: usize, breaks: usize) {
        self.line += breaks;
        self.advance(len);
    }

    /// Passes text that is held, and counts its lines.
    #[inline]
    pub(crate) fn pass(&mut self, len: usize) -> &[u8] {
        let mut previous = self.previous;
        for &byte in &self.held[self.start..][..len] {
            self.line += usize::from((byte == b'\r') | ((byte == b'\n') & (previous != b'\r')));
            previous = byte;
        }
        self.advance(len)
    }

    /// How many bytes come before the place that `find` gives, or before the end. They are held.
    #[inline]
    pub(crate) fn span(&mut self, find: impl Fn(&[u8]) -> Option<usize>) -> Result<usize> {
        loop {
            let found = find(self.rest());
            let len = found.unwrap_or(self.rest().len());
            if len > MAX_SPAN {
                return Err(at_line(self.line, "it runs on for over 1 MB without a break"));
            } else if found.is_some() || self.has_ended {
                return Ok(len);
            }
            self.read_more(1)?;
        }
    }

    /// The length of the rest of the line, without its break.
    pub(crate) fn line_len(&mut self) -> Result<usize> {
        self.span(find_break)
    }

    /// Passes all before the place that `find` gives, and says whether there was one.
    #[inline]
    fn skip(&mut self, overlap: usize, find: impl Fn(&[u8]) -> Option<usize>) -> Result<bool> {
        loop {
            if let Some(len) = find(self.rest()) {
                self.pass(len);
                return Ok(true);
            } else if self.has_ended {
                self.pass(self.rest().len());
                return Ok(false);
            }
            self.pass(self.rest().len().saturating_sub(overlap));
            self.read_more(1)?;
        }
    }

    /// Passes all before `mark`, and says whether it was found.
    pub(crate) fn skip_to(&mut self, mark: &str) -> Result<bool> {
        self.skip(mark.len(), |rest| memchr::memmem::find(rest, mark.as_bytes()))
    }

    /// Passes blanks and line breaks, and says whether anything follows.
    #[inline]
    pub(crate) fn skip_blanks(&mut self) -> Result<bool> {
        self.skip(0, find_ink)
    }

    /// Passes the bytes that `matches` accepts, and says whether anything follows.
    pub(crate) fn skip_while(&mut self, matches: impl Fn(&u8) -> bool) -> Result<bool> {
        self.skip(0, |rest| rest.iter().position(|byte| !matches(byte)))
    }

    /// Passes the rest of the line and its break, and says whether it had one.
    pub(crate) fn skip_line(&mut self) -> Result<bool> {
        let has_break = self.skip(0, find_break)?;
        let len = if self.fill(2)?.starts_with(b"\r\n") { 2 } else { usize::from(has_break) };
        self.pass(len);
        Ok(has_break)
    }

    /// Goes to the start of the next line that is not blank, and gives its length.
    pub(crate) fn next_line_len(&mut self) -> Result<Option<usize>> {
        loop {
            let rest = self.rest();
            let ink = find_ink(rest);
            let blanks = &rest[..ink.unwrap_or(rest.len())];
            self.pass(
                blanks.iter().rposition(|byte| b"\r\n".contains(byte)).map_or(0, |at| at + 1),
            );
            if ink.is_some() || self.rest().len() > MAX_SPAN {
                return self.line_len().map(Some);
            } else if self.has_ended {
                return Ok(None);
            }
            self.read_more(1)?;
        }
    }
}

impl Read for Window<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}

impl BufRead for Window<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.fill(1)
    }

    fn consume(&mut self, len: usize) {
        self.advance(len);
    }
}

pub(crate) fn find_break(bytes: &[u8]) -> Option<usize> {
    memchr::memchr2(b'\n', b'\r', bytes)
}

#[inline]
fn find_ink(bytes: &[u8]) -> Option<usize> {
    bytes.iter().position(|byte| !byte.is_ascii_whitespace())
}

pub(crate) fn at_line(line: usize, cause: impl Display) -> Error {
    invalid!("line {line}: {cause}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_break_or_a_mark_may_lie_across_two_reads() {
        let text = [" ".repeat(CHUNK_LEN - 1), " ".repeat(CHUNK_LEN - 3)].join("\r\n") + "mark";
        let mut window = Window::new(text.as_bytes());
        assert!(window.skip_blanks().unwrap());
        assert_eq!(window.line_number(), 2);
        let mut window = Window::new(text.as_bytes());
        assert!(window.skip_to("mark").unwrap());
        assert_eq!((window.line_number(), window.offset()), (2, text.len() - 4));
    }
}
