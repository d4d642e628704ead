//! The `gpuvision` command: arguments, then read, one library call and write for each input.

mod allocator;
mod args;
mod commands;
mod console;
mod engines;
mod failure;
mod job;
mod memory;
mod output;
mod runner;
mod signals;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    // All our work is on one stream, and the driver starts a quarter faster with one queue.
    // SAFETY: there is no other thread yet.
    unsafe { std::env::set_var("CUDA_DEVICE_MAX_CONNECTIONS", "1") };

    let code = commands::Cli::parse().run().map_or_else(|error| failure::report(&error), |()| 0);
    ExitCode::from(signals::exit_code().unwrap_or(code))
}
