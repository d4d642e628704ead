//! The files that collect every input's rows.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use gpuvision_batch::Sink;

use crate::failure::{About, is_closed_pipe};

/// Each starts with the first input that succeeds, so a run in which none does leaves no file.
pub(super) struct Collected(Vec<Table>);

struct Table {
    path: PathBuf,
    header: Vec<u8>,
    sink: Option<Sink>,
    /// Whether it is a pipe whose reader has left.
    is_closed: bool,
}

impl Collected {
    pub(super) fn new(outputs: impl Iterator<Item = (PathBuf, Vec<u8>)>) -> Self {
        Self(
            outputs
                .map(|(path, header)| Table { path, header, sink: None, is_closed: false })
                .collect(),
        )
    }

    /// Appends one input's rows to each file. A pipe that is closed costs the others nothing.
    pub(super) fn append(&mut self, rows: &[Vec<u8>]) -> Result<()> {
        for (index, table) in self.0.iter_mut().enumerate().filter(|(_, table)| !table.is_closed) {
            match table.append(rows.get(index).map_or(&[], Vec::as_slice)).about(&table.path) {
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

    pub(super) fn commit(self) -> Result<()> {
        self.0
            .into_iter()
            .try_for_each(|table| table.sink.map_or(Ok(()), Sink::commit).about(&table.path))
    }
}

impl Table {
    fn append(&mut self, rows: &[u8]) -> std::io::Result<()> {
        let sink = match &mut self.sink {
            Some(sink) => sink,
            unopened => unopened.insert(Sink::create(&self.path)?),
        };
        sink.write_all(&std::mem::take(&mut self.header))?;
        sink.write_all(rows)?;
        // The next program of a pipeline gets each input's rows as they come.
        sink.flush()
    }
}
