//! The files that collect the rows of many items.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use gpuvision_batch::Sink;

use crate::failure::{About, is_closed_pipe};

/// Each starts with the first input that succeeds, so a run in which none does leaves no file.
pub(super) struct Collected(Vec<Table>);

/// One input's part of a table.
pub(super) struct Rows {
    pub(super) header: Vec<u8>,
    pub(super) bytes: Vec<u8>,
    pub(super) footer: &'static [u8],
}

struct Table {
    path: PathBuf,
    /// Once it has started, that of its first input.
    header: Vec<u8>,
    footer: &'static [u8],
    sink: Option<Sink>,
    /// Whether it is a pipe whose reader has left.
    is_closed: bool,
}

impl Collected {
    pub(super) fn new(outputs: impl Iterator<Item = (PathBuf, Vec<u8>)>) -> Self {
        Self(
            outputs
                .map(|(path, header)| Table {
                    path,
                    header,
                    footer: &[],
                    sink: None,
                    is_closed: false,
                })
                .collect(),
        )
    }

    /// Refuses rows that would stand under another input's header.
    pub(super) fn check(&self, rows: &[Rows], cause: &str) -> Result<()> {
        for (table, rows) in self.0.iter().zip(rows).filter(|(table, _)| table.sink.is_some()) {
            ensure!(
                table.header == rows.header,
                "{cause} in {}; put {{stem}} or {{frame}} in that path",
                table.path.display()
            );
        }
        Ok(())
    }

    /// Appends one item's rows to each file.
    pub(super) fn append(&mut self, rows: &[Rows]) -> Result<()> {
        self.each(|index, table| table.append(rows.get(index)))
    }

    /// Lets the next program of a pipeline have the rows so far. Only a signal may end a live
    /// source, so its files show under their own names as they grow.
    pub(super) fn flush(&mut self, is_live: bool) -> Result<()> {
        let flush = if is_live { Sink::publish } else { Sink::flush };
        self.each(|_, table| table.sink.as_mut().map_or(Ok(()), flush))
    }

    /// A pipe that is closed costs the others nothing.
    fn each(&mut self, write: impl Fn(usize, &mut Table) -> io::Result<()>) -> Result<()> {
        for (index, table) in self.0.iter_mut().enumerate().filter(|(_, table)| !table.is_closed) {
            match write(index, table).about(&table.path) {
                Err(error) if is_closed_pipe(&error) => {
                    (table.sink, table.is_closed) = (None, true)
                }
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// Whether there are tables, and nobody reads any of them.
    pub(super) fn are_all_closed(&self) -> bool {
        !self.0.is_empty() && self.0.iter().all(|table| table.is_closed)
    }

    pub(super) fn commit(&mut self) -> Result<()> {
        self.each(|_, Table { sink, footer, .. }| {
            sink.as_mut().map_or(Ok(()), |it| it.write_all(footer))
        })?;
        self.flush(false)?;
        self.0
            .drain(..)
            .try_for_each(|table| table.sink.map_or(Ok(()), Sink::commit).about(&table.path))
    }
}

impl Table {
    fn append(&mut self, rows: Option<&Rows>) -> io::Result<()> {
        let sink = match &mut self.sink {
            Some(sink) => sink,
            unopened => {
                self.header = rows.map_or(&self.header, |rows| &rows.header).clone();
                self.footer = rows.map_or(&[], |rows| rows.footer);
                let sink = unopened.insert(Sink::create(&self.path)?);
                sink.write_all(&self.header)?;
                sink
            }
        };
        rows.map_or(Ok(()), |rows| sink.write_all(&rows.bytes))
    }
}
