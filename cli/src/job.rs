//! What a command tells the runner: how to read, compute and write one input.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use gpuvision_cuda::Device;

use crate::console::Console;
use crate::memory::Needs;
use crate::output::Output;

/// A command with its options resolved.
pub(crate) trait Job: Sync {
    /// A kind of output, with its format.
    type Product: Copy + Send;
    /// The files of one input, in memory.
    type Input: Send;
    /// The algorithm's entry point.
    type Engine: Send;
    /// The algorithm's result.
    type Outcome: Send;

    /// The most inputs of a batch, or groups of them, to hold in memory at once.
    const INPUTS_AT_ONCE: usize = usize::MAX;
    /// How many times faster than one core any number of them compute one input.
    const CORES_AN_INPUT: usize = usize::MAX;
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

    /// Roughly how long `compute` takes on one CPU core, for `--device auto`.
    fn core_seconds(&self, input: &Self::Input) -> f64;

    /// Roughly the memory that `compute` takes, if it is much more than the input's.
    fn memory(&self, _input: &Self::Input) -> Needs {
        Needs::default()
    }

    /// How many neighbours in a batch to hand to [`Self::compute_all`] at once.
    fn inputs_together(&self) -> usize {
        1
    }

    fn open(device: Device) -> Result<Self::Engine>;

    fn compute(
        &self,
        engine: &mut Self::Engine,
        input: &Self::Input,
        console: &Console,
    ) -> Result<Self::Outcome>;

    fn compute_all(
        &self,
        engine: &mut Self::Engine,
        inputs: &[&Self::Input],
        console: &Console,
    ) -> Result<Vec<Self::Outcome>> {
        inputs.iter().map(|input| self.compute(engine, input, console)).collect()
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
