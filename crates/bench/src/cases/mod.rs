//! The work that is timed, a module a command, and four for what all share.

mod batches;
mod calls;
mod commands;
mod devices;
mod evolve;
mod hough;
mod lanecc;
mod lloyd;
mod watershed;

use anyhow::Result;

use crate::Bench;

/// `commands` comes first, while this process has yet to start the driver.
pub(crate) const ALL: &[fn(&Bench) -> Result<()>] = &[
    commands::run,
    calls::run,
    lloyd::run,
    watershed::run,
    lanecc::run,
    hough::run,
    evolve::run,
    batches::run,
    devices::run,
];
