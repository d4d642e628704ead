//! What a command tells the runner: how to read, compute and write one input.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use gpuvision_cuda::Device;
use gpuvision_interface::Cost;

use crate::console::Console;
use crate::output::Output;

/// A command with its options resolved.
pub(crate) trait Job: Sync {
    /// A kind of output, with its format.
    type Product: Copy + Send;
    /// The files of one input, in memory.
    type Input: Send;
    /// The algorithm's result.
    type Outcome: Send;

    /// The most inputs of a batch, or groups of them, to hold in memory at once.
    const INPUTS_AT_ONCE: usize = usize::MAX;
    /// Whether a signal lets `compute` stop early and its result be written.
    const FINISHES_ON_SIGNAL: bool = false;

    /// What to write for this input. Those that collect rows must be the same for every input.
    fn outputs(&self, input: &Path) -> Vec<Output<Self::Product>>;

    /// The other files that are read with this input.
    fn companions(&self, _input: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Reads the input and its companions. An error names its own file.
    fn read(&self, path: &Path) -> Result<Self::Input>;

    /// Roughly what `compute` takes.
    fn cost(&self, input: &Self::Input) -> Cost;

    /// The least that it is likely to take for a file of this size, if that can be told. It lets
    /// `auto` open a GPU while the file is read.
    fn least_cost(&self, _file_bytes: u64) -> Option<Cost> {
        None
    }

    /// How many neighbours in a batch to hand to [`Self::compute_all`] at once.
    fn inputs_together(&self) -> usize {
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

    /// Writes one product; of a table, only the rows.
    fn write(
        &self,
        product: Self::Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()>;

    fn summary(&self, done: &Done<Self>) -> Summary;
}

/// An input and its result.
pub(crate) struct Done<'a, J: Job + ?Sized> {
    pub(crate) path: &'a Path,
    pub(crate) input: J::Input,
    pub(crate) outcome: J::Outcome,
}

/// What to tell of one result.
pub(crate) struct Summary {
    /// A few words, such as `11 components`.
    pub(crate) found: String,
    pub(crate) warnings: Vec<String>,
    /// An object with the command's own fields of `--report`.
    pub(crate) figures: serde_json::Value,
}
