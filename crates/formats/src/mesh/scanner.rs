//! Words and numbers, for formats whose keywords are followed by either text or binary data.

use std::fmt::Display;

use crate::error::{Error, Result, invalid};
use crate::raster::{Kind, SampleType};

pub(super) const INT: SampleType = SampleType::new(Kind::Signed, 4);
pub(super) const DOUBLE: SampleType = SampleType::new(Kind::Float, 8);

/// How numbers are stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

/// A place in a file. A copy keeps that place, for an error that is found later.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    bytes: &'a [u8],
    pub(super) offset: usize,
    pub(super) encoding: Encoding,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(bytes: &'a [u8], encoding: Encoding) -> Self {
        Self { bytes, offset: 0, encoding }
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.offset..).unwrap_or_default()
    }

    pub(super) fn error(&self, cause: impl Display) -> Error {
        if self.encoding != Encoding::Text {
            return invalid!("byte {}: {cause}", self.offset);
        }
        let before = &self.bytes[..self.offset];
        let breaks = memchr::memchr2_iter(b'\n', b'\r', before).count();
        let line = 1 + breaks - memchr::memmem::find_iter(before, b"\r\n").count();
        invalid!("line {line}: {cause}")
    }

    /// The error for a word that is out of place.
    pub(super) fn unexpected(&self, word: &str, expected: &str) -> Error {
        let shown: String = word.chars().take(30).collect();
        self.error(format!("expected {expected}, but found {shown:?}"))
    }

    /// The next word, past blanks and `#` comments. One that is not UTF-8 reads as `?`.
    pub(super) fn next_word(&mut self) -> Option<&'a str> {
        loop {
            let rest = self.rest().trim_ascii_start();
            self.offset = self.bytes.len() - rest.len();
            if *rest.first()? != b'#' {
                let len = rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len());
                self.offset += len;
                return Some(str::from_utf8(&rest[..len]).unwrap_or("?"));
            }
            self.line();
        }
    }

    pub(super) fn word(&mut self) -> Result<&'a str> {
        self.next_word().ok_or(Error::Cut)
    }

    pub(super) fn peek(&self) -> Option<&'a str> {
        { *self }.next_word()
    }

    /// Passes the next word if it is this one, in any letter case.
    pub(super) fn accept(&mut self, keyword: &str) -> bool {
        self.peek().is_some_and(|word| word.eq_ignore_ascii_case(keyword))
            && self.next_word().is_some()
    }

    pub(super) fn expect(&mut self, keyword: &str) -> Result<()> {
        match self.word()? {
            word if word.eq_ignore_ascii_case(keyword) => Ok(()),
            word => Err(self.unexpected(word, keyword)),
        }
    }

    /// Refuses a number after the last of the rows that a section has declared.
    pub(super) fn end_rows(&self, count: usize, things: &str) -> Result<()> {
        let mut ahead = *self;
        match ahead.next_word().filter(|_| self.encoding == Encoding::Text).and_then(parse_number) {
            Some(_) => Err(ahead.error(format!("more follows the {count} {things} declared"))),
            None => Ok(()),
        }
    }

    /// The rest of the line, without its blanks. Binary data starts just after its line break.
    pub(super) fn line(&mut self) -> &'a [u8] {
        let rest = self.rest();
        let len = memchr::memchr2(b'\n', b'\r', rest)
            .map_or(rest.len(), |end| end + if rest[end..].starts_with(b"\r\n") { 2 } else { 1 });
        self.offset += len;
        rest[..len].trim_ascii()
    }

    /// A count that is written as text, even in a binary file.
    pub(super) fn count(&mut self) -> Result<usize> {
        let word = self.word()?;
        word.parse().map_err(|_| self.unexpected(word, "a whole number from 0"))
    }

    pub(super) fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        let taken = self.rest().get(..len).ok_or(Error::Cut)?;
        self.offset += len;
        Ok(taken)
    }

    /// Takes the byte order from an integer 1, by which a binary file shows it.
    pub(super) fn detect_byte_order(&mut self) -> Result<()> {
        self.encoding = match self.take(4)? {
            [1, 0, 0, 0] => Encoding::LittleEndian,
            [0, 0, 0, 1] => Encoding::BigEndian,
            _ => return Err(invalid!("the file is damaged: its mark of byte order is not 1")),
        };
        Ok(())
    }

    /// Any number, which has the type `stored` if the file is binary.
    pub(super) fn number(&mut self, stored: SampleType) -> Result<f64> {
        let append = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        let bits = match self.encoding {
            Encoding::Text => {
                let word = self.word()?;
                return parse_number(word).ok_or_else(|| self.not_a_number(word));
            }
            Encoding::LittleEndian => self.take(stored.bytes)?.iter().rev().fold(0, append),
            Encoding::BigEndian => self.take(stored.bytes)?.iter().fold(0, append),
        };
        let spare_bits = 64 - 8 * stored.bytes;
        Ok(match (stored.kind, stored.bytes) {
            (Kind::Unsigned, _) => bits as f64,
            (Kind::Signed, _) => ((bits << spare_bits).cast_signed() >> spare_bits) as f64,
            (Kind::Float, 4) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => f64::from_bits(bits),
        })
    }

    fn not_a_number(&self, word: &str) -> Error {
        let expected = if word.contains(',') {
            "a number without a comma"
        } else if word.trim_start_matches('$').starts_with(char::is_alphabetic) {
            "as many numbers as were declared"
        } else {
            "a number"
        };
        self.unexpected(word, expected)
    }

    /// Memory is taken as the numbers come, so `count` need not be trusted.
    pub(super) fn numbers(&mut self, stored: SampleType, count: usize) -> Result<Vec<f64>> {
        (0..count).map(|_| self.number(stored)).collect()
    }

    pub(super) fn skip(&mut self, stored: SampleType, count: usize) -> Result<()> {
        match self.encoding {
            // Not parsed, since programs spell the NaN in a field in many ways.
            Encoding::Text => (0..count).try_for_each(|_| self.word().map(drop)),
            _ => self.take(count.saturating_mul(stored.bytes)).map(drop),
        }
    }

    pub(super) fn index(&mut self, stored: SampleType) -> Result<usize> {
        let number = self.number(stored)?;
        as_index(number).ok_or_else(|| self.error(format!("{number} is not a whole number from 0")))
    }

    pub(super) fn finite(&mut self, stored: SampleType) -> Result<f64> {
        match self.number(stored)? {
            number if number.is_finite() => Ok(number),
            number => Err(self.error(format!("{number} is not a finite number"))),
        }
    }

    pub(super) fn point(&mut self, stored: SampleType) -> Result<[f64; 3]> {
        Ok([self.finite(stored)?, self.finite(stored)?, self.finite(stored)?])
    }
}

/// Also reads Fortran's `1.5D+00`.
fn parse_number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replace(['d', 'D'], "e").parse()).ok()
}

pub(super) fn as_index(number: f64) -> Option<usize> {
    let index = number as usize;
    (index as f64 == number && index < usize::MAX).then_some(index)
}
