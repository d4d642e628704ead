//! Times each command, its kernels alone and whole, beside its peers, and prints a Markdown table.

mod case;
mod cases;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use gpuvision_memory::Allocator;

// As the program and the Python package have.
#[global_allocator]
static ALLOCATOR: Allocator = Allocator { when_full: |_| () };

/// Times each command, its kernels alone and whole, beside its peers.
#[derive(Parser)]
struct Bench {
    /// Run only the cases whose names contain one of these
    filters: Vec<String>,

    /// Leave out the cases whose names contain this
    #[arg(long, value_name = "WORDS")]
    skip: Vec<String>,

    /// The folder of the Python scripts; without it neither a peer nor our package is timed
    #[arg(long, value_name = "DIR")]
    peers: Option<PathBuf>,

    /// Time the GPU's kernels and nothing else
    #[arg(long)]
    gpu_only: bool,

    /// Run each case once, as a profiler wants
    #[arg(long)]
    once: bool,

    /// What `gpuvision devices` says of the first GPU
    #[arg(skip)]
    gpu: Option<String>,
}

fn main() -> Result<()> {
    let bench = Bench { gpu: case::first_gpu()?, ..Bench::parse() };
    let gpu = bench.gpu.as_deref().unwrap_or("none");
    println!("GPU: {gpu}. CPU threads: {}.\n", rayon::current_num_threads());
    println!("| Work | On | Median | Target | Notes |\n| --- | --- | --- | --- | --- |");
    cases::ALL.iter().try_for_each(|cases| cases(&bench))
}
