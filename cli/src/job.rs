//! What a command tells the runner: how to read, compute and write one item: an input, or a
//! frame of one.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use gpuvision_batch::{FolderSink, Item};
use gpuvision_cuda::Device;
use gpuvision_formats::table::{self, Origin};
use gpuvision_interface::{Column, Cost, Table};

use crate::console::Console;
use crate::output::Output;
use crate::reading::{Reading, Source};

/// A command with its options resolved.
pub(crate) trait Job: Sync {
    /// A kind of output, with its format.
    type Product: Copy + Send;
    /// The files of one input, in memory.
    type Input: Send;
    /// The algorithm's result.
    type Outcome: Send;

    /// Why an item whose header is not the earlier ones' cannot share their file.
    const OTHER_HEADER: &'static str = "its table has other columns than the earlier inputs have";
    /// Whether a signal lets `compute` stop early and its result be written.
    const FINISHES_ON_SIGNAL: bool = false;
    /// Whether it can work on a part of a volume that is too large.
    const TAKES_PARTS: bool = false;

    /// The most inputs of a batch, or groups of them, to hold in memory at once. With 1, they are
    /// computed in their order.
    fn inputs_at_once(&self) -> usize {
        usize::MAX
    }

    /// How its inputs are opened, if they may have frames.
    fn reading(&self) -> Option<&Reading> {
        None
    }

    /// What to write for this item. Those that collect rows must be the same for every item.
    fn outputs(&self, item: Item) -> Vec<Output<Self::Product>>;

    /// The other files that are read with this item.
    fn companions(&self, item: Item) -> Vec<PathBuf> {
        self.reading().map(|reading| reading.companions(item)).unwrap_or_default()
    }

    /// Reads an item and its companions. An error names its own file.
    fn read(&self, source: Source) -> Result<Self::Input>;

    /// Roughly what `compute` takes.
    fn cost(&self, input: &Self::Input) -> Cost;

    /// The least that it is likely to take for a file of this size, if that can be told. It lets
    /// `auto` open a GPU while the file is read.
    fn least_cost(&self, _file_bytes: u64) -> Option<Cost> {
        None
    }

    /// How many neighbours in a batch to hand to [`Self::compute_all`] at once, given how many
    /// samples each has, if that is known.
    fn inputs_together(&self, _samples: Option<u64>) -> usize {
        1
    }

    fn compute(
        &self,
        device: Device,
        input: &Self::Input,
        console: &Console,
    ) -> Result<Self::Outcome>;

    fn compute_all(
        &self,
        device: Device,
        inputs: &[&Self::Input],
        console: &Console,
    ) -> Result<Vec<Self::Outcome>> {
        inputs.iter().map(|input| self.compute(device, input, console)).collect()
    }

    /// The header of a table whose columns depend on the input, in place of its output's.
    fn header(&self, _product: Self::Product, _done: &Done<Self>) -> Option<Vec<u8>> {
        None
    }

    /// What follows the last rows of a product that many items share.
    fn footer(&self, _product: Self::Product) -> &'static [u8] {
        &[]
    }

    /// Writes one product; of a table, only the rows.
    fn write(
        &self,
        product: Self::Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()>;

    /// Writes the labels of an output that [is a Zarr](Output::is_zarr).
    fn write_zarr(&self, _done: &Done<Self>, _out: &FolderSink) -> Result<()> {
        bail!("this command has no labels")
    }

    fn summary(&self, done: &Done<Self>) -> Summary;
}

/// An item and its result.
pub(crate) struct Done<'a, J: Job + ?Sized> {
    pub(crate) item: Item<'a>,
    pub(crate) input: J::Input,
    pub(crate) outcome: J::Outcome,
}

impl<J: Job + ?Sized> Done<'_, J> {
    /// Writes a table's rows, each after the item's name.
    pub(crate) fn write_rows(
        &self,
        out: impl Write,
        format: table::Format,
        rows: &dyn Table,
    ) -> Result<()> {
        let origin =
            Origin { file: Some(&self.item.path.to_string_lossy()), frame: self.item.frame() };
        Ok(table::write_rows(out, format, origin, rows)?)
    }

    /// The header of such rows.
    pub(crate) fn header(&self, format: table::Format, columns: &[Column]) -> Vec<u8> {
        table::header(format, Origin { file: Some(""), frame: self.item.frame() }, columns)
    }
}

/// What to tell of one result.
pub(crate) struct Summary {
    /// A few words, such as `11 components`.
    pub(crate) found: String,
    pub(crate) warnings: Vec<String>,
    /// An object with the command's own fields of `--report`. The first counts what was found.
    pub(crate) figures: serde_json::Value,
}
