//! Takes the items' results in order: their rows, their messages and their exit codes.

use std::time::Instant;

use anyhow::{Error, Result};
use gpuvision_cuda::DeviceError;
use gpuvision_dispatch::device_error;

use super::collected::Collected;
use super::feed::Parent;
use super::plan::Plan;
use super::tally::Tally;
use super::worker::Finished;
use crate::console::Console;
use crate::failure::{About, Reported};
use crate::job::Job;
use crate::output::Scope;

/// Why a batch ends before its last item.
pub(super) enum Stop {
    /// Every output is a pipe that has been closed.
    NobodyReads,
    /// No later item could succeed, and no collected table would be whole.
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) struct Collector<'a, J> {
    plan: &'a Plan<'a, J>,
    console: &'a Console,
    tables: Collected,
    /// The input whose items are coming.
    current: Option<Current<'a>>,
    /// When the one before it ended.
    started: Instant,
    exit_code: u8,
}

struct Current<'a> {
    parent: Parent<'a>,
    tables: Collected,
    tally: Tally<'a>,
}

impl<'a, J: Job> Collector<'a, J> {
    pub(super) fn new(plan: &'a Plan<'a, J>, console: &'a Console) -> Self {
        let tables = Collected::new(plan.tables(plan.any_item(), Scope::Run));
        Self { plan, console, tables, current: None, started: Instant::now(), exit_code: 0 }
    }

    /// Takes the results of one group.
    pub(super) fn collect(
        &mut self,
        group: Vec<(Parent<'a>, Result<Finished>)>,
    ) -> Result<(), Stop> {
        group.into_iter().try_for_each(|(parent, finished)| self.take(parent, finished))?;
        self.flush()
    }

    fn flush(&mut self) -> Result<(), Stop> {
        let Some(Current { parent, tables, .. }) = &mut self.current else { return Ok(()) };
        let shows = parent.is_live && !self.plan.skip_existing;
        [tables, &mut self.tables].into_iter().try_for_each(|it| it.flush(shows))?;
        let is_useless =
            self.tables.are_all_closed() && self.plan.own_paths(parent.first).next().is_none();
        if is_useless { Err(Stop::NobodyReads) } else { Ok(()) }
    }

    pub(super) fn is_live(&self) -> bool {
        self.current.as_ref().is_some_and(|current| current.parent.is_live)
    }

    pub(super) fn finish(&mut self, collected: Result<(), Stop>) -> Result<()> {
        if let Err(Stop::Failed(error)) = collected {
            return Err(error);
        }
        match self.current.is_some() {
            true => self.end_input()?,
            false => {
                self.console.say("there is no input left to do");
                self.tables.append(&[])?;
            }
        }
        self.tables.commit()?;
        if self.exit_code == 0 { Ok(()) } else { Err(Reported(self.exit_code).into()) }
    }

    fn take(&mut self, parent: Parent<'a>, finished: Result<Finished>) -> Result<(), Stop> {
        self.console.input_done();
        if self.current.as_ref().is_some_and(|current| current.parent.index != parent.index) {
            self.end_input()?;
        }
        let Current { tables, tally, .. } = self.current.get_or_insert_with(|| Current {
            parent,
            tables: Collected::new(self.plan.tables(parent.first, Scope::Film)),
            tally: Tally::new(parent.first.path.into(), self.started, self.console),
        });
        let fitting = finished.and_then(|it| {
            self.tables
                .check(&it.run_rows, J::OTHER_HEADER)
                .and(tables.check(&it.film_rows, J::OTHER_HEADER))
                .about(it.item)
                .map(|()| it)
        });
        match fitting {
            Ok(finished) => {
                self.tables.append(&finished.run_rows)?;
                tables.append(&finished.film_rows)?;
                match finished.item.is_frame {
                    true => tally.add(finished),
                    false => self.flush().map(|()| finished.tell(self.console))?,
                }
            }
            Err(error) if device_error(&error).is_some_and(is_fatal) => return Err(error.into()),
            Err(error) => self.exit_code = self.exit_code.max(tally.fail(&error).unwrap_or(0)),
        }
        Ok(())
    }

    fn end_input(&mut self) -> Result<()> {
        self.started = Instant::now();
        let Some(Current { mut tables, tally, .. }) = self.current.take() else { return Ok(()) };
        // The next run would take a table that lacks frames for a finished one.
        if !(self.plan.skip_existing && tally.has_failures()) {
            tables.commit()?;
        }
        tally.finish();
        Ok(())
    }
}

/// After a fault, the driver refuses all further work of the process.
fn is_fatal(error: &DeviceError) -> bool {
    *error != DeviceError::OutOfMemory
}
