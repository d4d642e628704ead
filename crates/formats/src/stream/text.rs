//! A tape of text, which is inflated and decoded as it comes.

use std::io::{self, Cursor, Read};
use std::path::Path;

use gpuvision_memory::attempt;

use super::Tape;
use crate::error::{Error, Result};
use crate::source::{GZIP_MAGIC, Source, decoded, inflated};
use crate::window::Window;

/// About what gzip shrinks rows of numbers by.
const LIKELY_RATIO: u64 = 3;

pub(crate) struct TextTape {
    pub(crate) window: Window<'static>,
    file: Option<Source>,
    is_gzipped: bool,
}

impl TextTape {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let (mut tape, mut head) = (Tape::open(path)?, Vec::new());
        tape.append(&mut head, GZIP_MAGIC.len() as u64)?;
        if head.is_empty() {
            return Err(Error::Empty);
        }
        let is_gzipped = head == GZIP_MAGIC;
        let stored = Cursor::new(head).chain(tape.reader);
        let window = if is_gzipped {
            Window::prompt(decoded(inflated(stored)))
        } else {
            Window::prompt(decoded(stored))
        };
        Ok(Self { window, file: tape.file, is_gzipped })
    }

    pub(crate) fn is_pipe(&self) -> bool {
        self.file.is_none()
    }

    /// A guess at the length of all its text, unless it is a pipe.
    pub(crate) fn likely_len(&self) -> Option<u64> {
        let ratio = if self.is_gzipped { LIKELY_RATIO } else { 1 };
        self.file.as_ref().map(|file| file.len().saturating_mul(ratio))
    }

    /// All of a tape that has turned out not to be text, and of which nothing has been passed.
    pub(crate) fn whole_source(&mut self) -> Result<Source> {
        if let Some(file) = &self.file {
            return Ok(file.clone());
        }
        let mut bytes = Vec::new();
        attempt(|| self.window.read_to_end(&mut bytes))?;
        Ok(bytes.into())
    }

    /// The damage to its gzip, if that is behind an error in its text.
    pub(crate) fn first_cause(&mut self, error: Error) -> Error {
        match error {
            Error::Invalid(_) if self.is_gzipped => {
                io::copy(&mut self.window, &mut io::sink()).map_or_else(Error::from, |_| error)
            }
            _ => error,
        }
    }
}
