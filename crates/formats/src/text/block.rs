//! The lines that one thread parses at a time, and what it makes of them.

use super::MAX_ROWS;
use super::dialect::Dialect;
use super::marks::Marks;
use super::row::Row;
use crate::error::{Error, Result, invalid};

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
    /// The number and the length of each line.
    lines: Vec<(usize, usize)>,
}

impl Block {
    /// How many bytes its lines have.
    pub(super) fn len(&self) -> usize {
        self.text.len()
    }

    pub(super) fn push(&mut self, number: usize, line: &[u8]) {
        self.text.extend(line);
        self.lines.push((number, line.len()));
    }

    pub(super) fn parse<G: Gathered>(
        &self,
        dialect: Dialect,
        add: impl Fn(&mut G, &Row) -> Result<()>,
    ) -> Result<(G, Marks)> {
        check_is_text(&self.text)?;
        let mut rest = &self.text[..];
        let decode = |&(_, len): &(usize, usize)| {
            let line;
            (line, rest) = rest.split_at(len);
            encoding_rs::UTF_8.decode_without_bom_handling(line).0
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
