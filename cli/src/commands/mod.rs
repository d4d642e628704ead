//! The subcommands, a module each.

mod devices;
mod evolve;
mod hough;
mod lanecc;
mod lloyd;
mod manuals;
mod measure;
mod watershed;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Arg, CommandFactory, Parser, Subcommand};

/// Six GPU algorithms for shell pipelines. Each gives the same answer on the CPU.
#[derive(Parser)]
#[command(name = "gpuvision", version, max_term_width = 100)]
#[command(mut_subcommands = |command| command.mut_args(with_negative_numbers))]
#[command(after_help = "\
Examples:
  gpuvision lloyd mesh.tet sites.xyz > relaxed.xyz
  gpuvision watershed nuclei.tif --auto -o labels.tif
  gpuvision lanecc mask.png > components.csv
  gpuvision measure labels.tif > regions.csv
  gpuvision hough image.png > circles.csv
  gpuvision evolve photo.jpg")]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Lloyd(lloyd::Args),
    Watershed(watershed::Args),
    Lanecc(lanecc::Args),
    Measure(measure::Args),
    Hough(hough::Args),
    Evolve(evolve::Args),
    /// List the GPUs, or say why there are none
    #[command(after_help = "Examples:\n  gpuvision devices")]
    Devices,
    /// Print a shell's completion script
    #[command(after_help = "Examples:\n  source <(gpuvision completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write a man page for each command
    #[command(after_help = "Examples:\n  gpuvision man ~/.local/share/man/man1")]
    Man {
        /// Where to write them
        folder: PathBuf,
    },
}

/// So that `--sigma -1` is refused for its value, and not as an unknown flag.
fn with_negative_numbers(arg: Arg) -> Arg {
    let takes_value = !arg.is_positional() && arg.get_action().takes_values();
    arg.allow_negative_numbers(takes_value)
}

impl Cli {
    pub(crate) fn run(self) -> Result<()> {
        match self.command {
            Command::Lloyd(args) => args.run.start_threads().and_then(|()| lloyd::run(&args)),
            Command::Watershed(args) => {
                args.run.start_threads().and_then(|()| watershed::run(&args))
            }
            Command::Lanecc(args) => args.run.start_threads().and_then(|()| lanecc::run(&args)),
            Command::Measure(args) => args.run.start_threads().and_then(|()| measure::run(&args)),
            Command::Hough(args) => args.run.start_threads().and_then(|()| hough::run(&args)),
            Command::Evolve(args) => args.run.start_threads().and_then(|()| evolve::run(&args)),
            Command::Devices => devices::run(),
            Command::Completions { shell } => manuals::completions(Self::command(), shell),
            Command::Man { folder } => manuals::man_pages(Self::command(), &folder),
        }
    }
}

#[test]
fn the_options_are_consistent() {
    Cli::command().debug_assert();
}
