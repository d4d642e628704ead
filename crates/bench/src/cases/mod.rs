//! The work that is timed, a module a command, and some for what several share.

mod atoms;
mod batches;
mod calls;
mod chunks;
mod commands;
mod devices;
mod evolve;
mod films;
mod hough;
mod inputs;
mod lanecc;
mod lloyd;
mod objects;
mod surfaces;
mod two_cores;
mod watershed;
mod zarr;

use anyhow::Result;

use crate::options::Bench;

/// `commands` and `films` come first, while this process has yet to start the driver.
pub(crate) const ALL: &[fn(&Bench) -> Result<()>] = &[
    commands::run,
    films::run,
    calls::run,
    objects::run,
    lloyd::run,
    atoms::run,
    surfaces::run,
    watershed::run,
    lanecc::run,
    hough::run,
    evolve::run,
    zarr::run,
    batches::run,
    devices::run,
    two_cores::run,
    chunks::run,
];
