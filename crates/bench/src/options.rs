//! What to time, and on which machine.

use std::path::PathBuf;

use clap::Parser;

/// Times each command, its kernels alone and whole, beside its peers.
#[derive(Parser)]
pub(crate) struct Bench {
    /// Run only the cases whose names contain one of these
    pub(crate) filters: Vec<String>,

    /// Leave out the cases whose names contain this
    #[arg(long, value_name = "WORDS")]
    pub(crate) skip: Vec<String>,

    /// The folder of the Python scripts; without it neither a peer nor our package is timed
    #[arg(long, value_name = "DIR")]
    pub(crate) peers: Option<PathBuf>,

    /// Time the GPU's kernels and nothing else
    #[arg(long)]
    pub(crate) gpu_only: bool,

    /// Run each case once, as a profiler wants
    #[arg(long)]
    pub(crate) once: bool,

    /// What `gpuvision devices` says of the first GPU
    #[arg(skip)]
    pub(crate) gpu: Option<String>,
}
