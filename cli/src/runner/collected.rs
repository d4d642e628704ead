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
}

impl Collected {
    pub(super) fn new(outputs: impl Iterator<Item = (PathBuf, Vec<u8>)>) -> Self {
        Self(outputs.map(|(path, header)| Table { path, header, sink: None }).collect())
    }

    /// Appends one input's rows to each file. A closed pipe ends the run only if `more_to_come`:
    /// after the last input the other files are whole, and are kept.
    pub(super) fn append(&mut self, rows: &[Vec<u8>], more_to_come: bool) -> Result<()> {
        for (index, table) in self.0.iter_mut().enumerate() {
            match table.append(rows.get(index).map_or(&[], Vec::as_slice)).about(&table.path) {
                Err(error) if is_closed_pipe(&error) && !more_to_come => table.sink = None,
                outcome => outcome?,
            }
        }
        Ok(())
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
