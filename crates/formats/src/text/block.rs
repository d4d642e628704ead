//! The lines that one thread parses at a time, and what it makes of them.

use std::borrow::Cow;
use std::ops::Range;

use super::dialect::Dialect;
use super::marks::Marks;
use super::row::Row;
use crate::error::{Error, Result, invalid};
use crate::window::find_break;

/// The most sites, vertices or tets: their indices are `i32` on the device.
pub(crate) const MAX_ROWS: usize = i32::MAX as usize;

/// What rows are parsed into, a block at a time.
pub(crate) trait Gathered: Send + Sized {
    fn with_capacity(rows: usize) -> Self;

    /// Takes in what the next block gave.
    fn add_later(&mut self, later: Self) -> Result<()>;
}

impl<T: Send> Gathered for Vec<T> {
    fn with_capacity(rows: usize) -> Self {
        Vec::with_capacity(rows)
    }

    fn add_later(&mut self, later: Self) -> Result<()> {
        let len = self.len() + later.len();
        if len > MAX_ROWS {
            return Err(invalid!("its rows are over the limit of {MAX_ROWS}"));
        }
        let memory = |_| Error::Memory((len * size_of::<T>()) as u64);
        gpuvision_memory::attempt(|| self.try_reserve(later.len())).map_err(memory)?;
        self.extend(later);
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Block {
    text: Vec<u8>,
    /// The number and the place of each line.
    lines: Vec<(usize, Range<usize>)>,
}

impl Block {
    /// How many bytes its lines have.
    pub(super) fn len(&self) -> usize {
        self.text.len()
    }

    pub(super) fn push(&mut self, number: usize, line: &[u8]) {
        self.lines.push((number, self.len()..self.len() + line.len()));
        self.text.extend(line);
    }

    /// Adds the whole lines that `take` agrees to, from `text` that starts at the break of line
    /// `above`. Gives how many bytes and lines those are.
    pub(super) fn push_while(
        &mut self,
        above: usize,
        text: &[u8],
        mut take: impl FnMut(&[u8]) -> bool,
    ) -> (usize, usize) {
        let (offset, mut end, mut count) = (self.len(), 0, 0);
        loop {
            let start = match text[end..] {
                [b'\r', b'\n', ..] => end + 2,
                [b'\r' | b'\n', ..] => end + 1,
                _ => break,
            };
            let len = find_break(&text[start..]).filter(|&len| take(&text[start..][..len]));
            let Some(len) = len else { break };
            (end, count) = (start + len, count + 1);
            self.lines.push((above + count, offset + start..offset + end));
        }
        self.text.extend(&text[..end]);
        (end, count)
    }

    pub(super) fn parse<G: Gathered>(
        &self,
        dialect: Dialect,
        add: impl Fn(&mut G, &Row) -> Result<()>,
    ) -> Result<(G, Marks)> {
        check_is_text(&self.text)?;
        let valid = str::from_utf8(&self.text).unwrap_or_default();
        let decode = |(_, place): &(usize, Range<usize>)| match valid.get(place.clone()) {
            Some(line) => Cow::Borrowed(line),
            None => encoding_rs::UTF_8.decode_without_bom_handling(&self.text[place.clone()]).0,
        };
        let texts: Vec<_> = self.lines.iter().map(decode).collect();
        let (mut parsed, mut marks, mut fields) =
            (G::with_capacity(texts.len()), Marks::default(), Vec::new());
        for (&(number, _), text) in self.lines.iter().zip(&texts) {
            let row = dialect.split_into(number, text, fields);
            add(&mut parsed, &row)?;
            marks.add(row.marks.get());
            fields = row.fields;
        }
        Ok((parsed, marks))
    }
}

pub(super) fn check_is_text(bytes: &[u8]) -> Result<()> {
    match memchr::memchr(0, bytes) {
        Some(_) => Err(invalid!("it is not text: it has NUL bytes")),
        None => Ok(()),
    }
}
