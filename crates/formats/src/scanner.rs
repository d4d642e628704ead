//! Words and numbers, for formats whose keywords are followed by either text or binary data.

use std::fmt::Display;

use crate::error::{Error, Result, invalid};
use crate::raster::{Kind, SampleType};
use crate::window::{Window, at_line};

pub(crate) const INT: SampleType = SampleType::new(Kind::Signed, 4);
pub(crate) const DOUBLE: SampleType = SampleType::new(Kind::Float, 8);

/// How far ahead a keyword is looked for where binary data may come instead.
const LOOKAHEAD: usize = 256;

/// How numbers are stored.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

/// A place in a file, which can be kept for an error that is found later.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Line(usize),
    Byte(usize),
}

impl Place {
    pub(crate) fn error(self, cause: impl Display) -> Error {
        match self {
            Self::Line(line) => at_line(line, cause),
            Self::Byte(offset) => invalid!("byte {offset}: {cause}"),
        }
    }

    /// The error for a word that is out of place.
    pub(crate) fn unexpected(self, word: &str, expected: &str) -> Error {
        let shown: String = word.chars().take(30).collect();
        self.error(format!("expected {expected}, but found {shown:?}"))
    }
}

pub(crate) struct Scanner<'a, 'b> {
    pub(crate) window: &'a mut Window<'b>,
    pub(crate) encoding: Encoding,
}

impl<'a, 'b> Scanner<'a, 'b> {
    pub(crate) fn new(window: &'a mut Window<'b>, encoding: Encoding) -> Self {
        Self { window, encoding }
    }

    pub(crate) fn place(&self) -> Place {
        match self.encoding {
            Encoding::Text => Place::Line(self.window.line_number()),
            _ => Place::Byte(self.window.offset()),
        }
    }

    pub(crate) fn error(&self, cause: impl Display) -> Error {
        self.place().error(cause)
    }

    pub(crate) fn unexpected(&self, word: &str, expected: &str) -> Error {
        self.place().unexpected(word, expected)
    }

    /// Passes blanks and `#` comments, and says whether a word follows.
    #[inline]
    pub(crate) fn has_word(&mut self) -> Result<bool> {
        while self.window.skip_blanks()? {
            if !self.window.rest().starts_with(b"#") {
                return Ok(true);
            }
            self.window.skip_line()?;
        }
        Ok(false)
    }

    /// Goes to the next word, and gives its length.
    #[inline]
    fn word_len(&mut self) -> Result<usize> {
        if !self.has_word()? {
            return Err(Error::Cut);
        }
        self.window.span(|rest| rest.iter().position(u8::is_ascii_whitespace))
    }

    /// The word that [`Self::word_len`] has measured. One that is not UTF-8 reads as `?`.
    fn peek(&self, len: usize) -> &str {
        str::from_utf8(&self.window.rest()[..len]).unwrap_or("?")
    }

    pub(crate) fn word(&mut self) -> Result<String> {
        let len = self.word_len()?;
        let word = self.peek(len).to_owned();
        self.window.advance(len);
        Ok(word)
    }

    /// The next word whose first byte `starts` accepts. Those before it are passed over.
    pub(crate) fn next_keyword(&mut self, starts: impl Fn(u8) -> bool) -> Result<Option<String>> {
        while self.has_word()? {
            if starts(self.window.rest()[0]) {
                return self.word().map(Some);
            }
            self.skip_word()?;
        }
        Ok(None)
    }

    fn skip_word(&mut self) -> Result<()> {
        let len = self.word_len()?;
        self.window.advance(len);
        Ok(())
    }

    /// Passes the next word if it is this one, in any letter case.
    pub(crate) fn accept(&mut self, keyword: &str) -> Result<bool> {
        // Binary data may start with bytes that look like blanks.
        if self.encoding == Encoding::Text {
            self.has_word()?;
        }
        let ahead = self.ahead()?.trim_ascii_start().split(u8::is_ascii_whitespace).next();
        let is_next = ahead.is_some_and(|word| word.eq_ignore_ascii_case(keyword.as_bytes()));
        if is_next {
            self.skip_word()?;
        }
        Ok(is_next)
    }

    /// Whether another word follows on this line.
    pub(crate) fn line_goes_on(&mut self) -> Result<bool> {
        let next = self.ahead()?.iter().find(|byte| !b" \t".contains(byte));
        Ok(next.is_some_and(|byte| !b"\r\n#".contains(byte)))
    }

    fn ahead(&mut self) -> Result<&[u8]> {
        let rest = self.window.fill(LOOKAHEAD)?;
        Ok(&rest[..rest.len().min(LOOKAHEAD)])
    }

    pub(crate) fn expect(&mut self, keyword: &str) -> Result<()> {
        match self.word()? {
            word if word.eq_ignore_ascii_case(keyword) => Ok(()),
            word => Err(self.unexpected(&word, keyword)),
        }
    }

    /// Refuses a number after the last of the rows that a section has declared.
    pub(crate) fn end_rows(&mut self, count: usize, things: &str) -> Result<()> {
        if self.encoding == Encoding::Text && self.has_word()? {
            let len = self.word_len()?;
            if parse_number(&self.window.rest()[..len]).is_some() {
                return Err(self.error(format!("more follows the {count} {things} declared")));
            }
        }
        Ok(())
    }

    /// The rest of the line, without its blanks.
    pub(crate) fn line(&mut self) -> Result<String> {
        let len = self.window.line_len()?;
        let line = String::from_utf8_lossy(self.window.advance(len).trim_ascii()).into_owned();
        self.skip_line().map(|_| line)
    }

    /// Says whether the line had a break, just after which binary data starts.
    pub(crate) fn skip_line(&mut self) -> Result<bool> {
        self.window.skip_line()
    }

    /// A count that is written as text, even in a binary file.
    pub(crate) fn count(&mut self) -> Result<usize> {
        let word = self.word()?;
        word.parse().map_err(|_| self.unexpected(&word, "a whole number from 0"))
    }

    /// The next few bytes.
    #[inline]
    pub(crate) fn take(&mut self, len: usize) -> Result<&[u8]> {
        if self.window.fill(len)?.len() < len {
            return Err(Error::Cut);
        }
        Ok(self.window.advance(len))
    }

    pub(crate) fn skip_bytes(&mut self, mut len: usize) -> Result<()> {
        while len > 0 {
            let held = self.window.fill(1)?.len().clamp(1, len);
            len -= self.take(held)?.len();
        }
        Ok(())
    }

    /// Takes the byte order from an integer 1, by which a binary file shows it.
    pub(crate) fn detect_byte_order(&mut self) -> Result<()> {
        self.encoding = match self.take(4)? {
            [1, 0, 0, 0] => Encoding::LittleEndian,
            [0, 0, 0, 1] => Encoding::BigEndian,
            _ => return Err(invalid!("the file is damaged: its mark of byte order is not 1")),
        };
        Ok(())
    }

    /// Any number, which has the type `stored` if the file is binary.
    #[inline]
    pub(crate) fn number(&mut self, stored: SampleType) -> Result<f64> {
        let append = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        let bits = match self.encoding {
            Encoding::Text => {
                let len = self.word_len()?;
                let number = parse_number(&self.window.rest()[..len])
                    .ok_or_else(|| self.not_a_number(self.peek(len)))?;
                self.window.advance(len);
                return Ok(number);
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

    #[cold]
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
    pub(crate) fn numbers(&mut self, stored: SampleType, count: usize) -> Result<Vec<f64>> {
        (0..count).map(|_| self.number(stored)).collect()
    }

    pub(crate) fn skip(&mut self, stored: SampleType, count: usize) -> Result<()> {
        match self.encoding {
            // Not parsed, since programs spell the NaN in a field in many ways.
            Encoding::Text => (0..count).try_for_each(|_| self.skip_word()),
            _ => self.skip_bytes(count.saturating_mul(stored.bytes)),
        }
    }

    pub(crate) fn index(&mut self, stored: SampleType) -> Result<usize> {
        let number = self.number(stored)?;
        as_index(number).ok_or_else(|| self.error(format!("{number} is not a whole number from 0")))
    }

    pub(crate) fn finite(&mut self, stored: SampleType) -> Result<f64> {
        match self.number(stored)? {
            number if number.is_finite() => Ok(number),
            number => Err(self.error(format!("{number} is not a finite number"))),
        }
    }

    pub(crate) fn point(&mut self, stored: SampleType) -> Result<[f64; 3]> {
        Ok([self.finite(stored)?, self.finite(stored)?, self.finite(stored)?])
    }
}

/// Also reads Fortran's `1.5D+00`.
#[inline]
pub(crate) fn parse_number(word: &[u8]) -> Option<f64> {
    // Most of a mesh is indices, which need none of a float parser's care.
    if (1..10).contains(&word.len()) && word.iter().all(u8::is_ascii_digit) {
        return Some(word.iter().fold(0, |sum, digit| 10 * sum + u32::from(digit - b'0')).into());
    }
    let word = str::from_utf8(word).ok()?;
    word.parse().or_else(|_| word.replace(['d', 'D'], "e").parse()).ok()
}

pub(crate) fn as_index(number: f64) -> Option<usize> {
    let index = number as usize;
    (index as f64 == number && index < usize::MAX).then_some(index)
}
