//! The work that is timed, a module a command.

mod lanecc;

use anyhow::Result;

use crate::Bench;

pub(crate) const ALL: &[fn(&Bench) -> Result<()>] = &[lanecc::run];
