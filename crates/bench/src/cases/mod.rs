//! The work that is timed, a module a command, and two for what all share.

mod batches;
mod devices;
mod evolve;
mod hough;
mod lanecc;
mod lloyd;
mod watershed;

use anyhow::Result;

use crate::Bench;

pub(crate) const ALL: &[fn(&Bench) -> Result<()>] =
    &[lloyd::run, watershed::run, lanecc::run, hough::run, evolve::run, batches::run, devices::run];
