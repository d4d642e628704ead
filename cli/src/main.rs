//! The `gpuvision` command: arguments, then read, one library call and write for each input.

mod allocator;
mod args;
mod commands;
mod console;
mod failure;
mod frames;
mod job;
mod labels;
mod output;
mod parts;
mod reading;
mod runner;
mod signals;
mod volumes;

use std::process::ExitCode;

use clap::Parser;

const QUEUES: &str = "CUDA_DEVICE_MAX_CONNECTIONS";

fn main() -> ExitCode {
    // The driver starts a quarter faster with one queue.
    if std::env::var_os(QUEUES).is_none() {
        // SAFETY: there is no other thread yet.
        unsafe { std::env::set_var(QUEUES, "1") };
    }

    let code = commands::Cli::parse().run().map_or_else(|error| failure::report(&error), |()| 0);
    ExitCode::from(signals::exit_code().unwrap_or(code))
}
