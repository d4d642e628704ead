//! The options that the commands share, and parsers of their values.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gpuvision_batch::is_dash;
use gpuvision_dispatch::{Choice, DEVICE_VARIABLE, MAX_THREADS};
use gpuvision_formats::list::{self, List};
use gpuvision_formats::table;
use gpuvision_interface::{Column, Words};
use gpuvision_samples::Rect;

use crate::failure::{About, Usage};
use crate::output::{Output, check_format_is_used, format_names, main_paths};

/// How any algorithm runs.
#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub(crate) struct RunArgs {
    /// auto, cpu, cuda or cuda:N. auto takes the GPU when the job fits in it and repays opening it
    #[arg(long, env = DEVICE_VARIABLE, default_value = "auto")]
    pub(crate) device: Choice,

    /// The number of CPU threads [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    pub(crate) threads: Option<u16>,

    /// Write a line of JSON for each input: its device, its seconds and its main figures
    #[arg(long, value_name = "FILE")]
    pub(crate) report: Option<PathBuf>,

    /// Print errors only
    #[arg(short, long)]
    pub(crate) quiet: bool,
}

impl RunArgs {
    /// Sizes the pool of threads. It must come before any file is read, since readers use the pool.
    pub(crate) fn start_threads(&self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.build_global().context("cannot start the threads (try --threads)")
    }

    /// The paths of these outputs and of the report.
    pub(crate) fn paths_with<'a, P>(
        &'a self,
        outputs: &'a [Output<P>],
    ) -> impl Iterator<Item = &'a Path> {
        outputs.iter().map(|output| output.pattern.as_path()).chain(self.report.as_deref())
    }
}

/// The inputs of a command that takes many.
#[derive(clap::Args)]
pub(crate) struct BatchArgs {
    /// The files to read; - is standard input. In other paths, {stem} is each one's name without
    /// its extension and {dir} its folder
    #[arg(value_name = "INPUT", required_unless_present = "files_from", help_heading = None)]
    inputs: Vec<PathBuf>,

    /// Also read the files that this list names, one a line; - is standard input
    #[arg(long, value_name = "LIST", help_heading = "Running")]
    files_from: Option<PathBuf>,

    /// Pass over an input whose outputs all exist
    #[arg(long, help_heading = "Running")]
    skip_existing: bool,
}

/// Where the table goes, for a command whose main result is one.
#[derive(clap::Args)]
pub(crate) struct TableArgs {
    /// The table, .csv or .jsonl; may be repeated [default: standard output]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Vec<PathBuf>,

    /// The format of standard output [default: csv]
    #[arg(long, value_parser = format_names(table::Format::EXTENSIONS), help_heading = "Output")]
    format: Option<String>,
}

impl TableArgs {
    pub(crate) fn add_to<P>(
        &self,
        outputs: &mut Vec<Output<P>>,
        run: &RunArgs,
        origin: table::Origin,
        columns: &[Column],
        product: fn(table::Format) -> P,
    ) -> Result<()> {
        let paths = main_paths(&self.output, "-", run.paths_with(outputs));
        check_format_is_used(self.format.as_deref(), &paths)?;
        for path in &paths {
            outputs.push(Output::table(path, self.format.as_deref(), origin, columns, product)?);
        }
        Ok(())
    }
}

/// What a run reads.
#[derive(Default)]
pub(crate) struct Inputs {
    named: Vec<PathBuf>,
    listed: List,
    /// The file that `listed` came from.
    pub(crate) list: Option<PathBuf>,
    pub(crate) skip_existing: bool,
}

impl Inputs {
    pub(crate) fn single(path: &Path) -> Self {
        Self { named: vec![path.to_owned()], ..Self::default() }
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.named.iter().map(PathBuf::as_path).chain(self.listed.paths())
    }
}

impl BatchArgs {
    pub(crate) fn resolve(&self) -> Result<Inputs> {
        let listed = self.files_from.as_ref().map(|list| list::read(list).about(list));
        let inputs = Inputs {
            named: self.inputs.clone(),
            listed: listed.transpose()?.unwrap_or_default(),
            list: self.files_from.clone(),
            skip_existing: self.skip_existing,
        };
        if inputs.paths().chain(inputs.list.as_deref()).filter(|path| is_dash(path)).count() > 1 {
            return Err(Usage::of("standard input can be read only once"));
        }
        Ok(inputs)
    }
}

/// Exactly `N` values with a separator between them.
pub(crate) fn separated<T: FromStr, const N: usize>(text: &str, separator: char) -> Option<[T; N]> {
    let values = text.split(separator).map(|value| value.trim().parse().ok());
    values.collect::<Option<Vec<T>>>()?.try_into().ok()
}

/// Exactly `N` values between commas.
pub(crate) fn list_of<T: FromStr, const N: usize>(text: &str) -> Result<[T; N], String> {
    separated(text, ',').ok_or_else(|| format!("expected {N} numbers with commas between"))
}

/// A parser that takes these words, and lists them in the help and for completion.
pub(crate) fn one_of<T: Copy + Send + Sync>(choices: Words<T>) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(word, _)| word)).map(|given| {
        choices.iter().find(|(word, _)| *word == given).expect("it is a possible value").1
    })
}

/// `X,Y,W,H`.
pub(crate) fn roi(text: &str) -> Result<Rect, String> {
    match list_of(text)? {
        [_, _, 0, _] | [_, _, _, 0] => {
            Err("the width and the height must be at least 1".to_owned())
        }
        [x, y, width, height] => Ok(Rect { x, y, width, height }),
    }
}
