//! Times each command, its kernels alone and whole, beside its peers, and prints a Markdown table.

mod case;
mod cases;
mod options;

use anyhow::Result;
use clap::Parser;
use gpuvision_memory::Allocator;

use crate::options::Bench;

// As the program and the Python package have.
#[global_allocator]
static ALLOCATOR: Allocator = Allocator { when_full: |_| () };

fn main() -> Result<()> {
    let bench = Bench { gpu: case::first_gpu()?, ..Bench::parse() };
    let gpu = bench.gpu.as_deref().unwrap_or("none");
    println!("GPU: {gpu}. CPU threads: {}.\n", rayon::current_num_threads());
    println!("| Work | On | Median | Target | Notes |\n| --- | --- | --- | --- | --- |");
    cases::ALL.iter().try_for_each(|cases| cases(&bench))
}
