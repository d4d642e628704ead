//! Runs a [`Job`] on every input: reading, the device and writing overlap, and a bad file stops
//! nothing.

mod collected;
mod plan;
mod worker;

use std::path::Path;

use anyhow::{Context, Error, Result};
use gpuvision_cuda::DeviceError;
use gpuvision_dispatch::device_error;

use self::collected::Collected;
use self::plan::Plan;
use self::worker::{Finished, Worker};
use crate::args::{Inputs, RunArgs};
use crate::console::Console;
use crate::failure::{About, Reported};
use crate::job::Job;
use crate::signals;

pub(crate) fn run<J: Job>(job: &J, inputs: Inputs, args: &RunArgs) -> Result<()> {
    let plan = Plan { job, report: args.report.as_deref() };
    // In a batch, unfinished results would replace or pass for finished ones.
    let finishes_on_signal =
        J::FINISHES_ON_SIGNAL && inputs.paths().count() == 1 && !inputs.skip_existing;
    let paths = plan.check(&inputs)?;
    signals::watch().context("cannot watch for signals")?;

    let console = Console::new(paths.len(), args.quiet);
    let worker = Worker::new(&plan, args.device, &paths, finishes_on_signal, &console);
    let mut collected = Collected::new(plan.collecting_outputs());
    let mut exit_code = 0;
    let workers = J::INPUTS_AT_ONCE.min(rayon::current_num_threads() + 1);
    let mut collect = |path: &Path, finished: Result<Finished>| {
        console.input_done();
        match finished.and_then(|it| collected.check(&it.rows).about(path).map(|()| it)) {
            Ok(finished) => {
                collected.append(&finished.rows).map_err(Stop::Failed)?;
                if collected.are_all_closed() && !plan.has_own_outputs(path) {
                    return Err(Stop::NobodyReads);
                }
                finished.warnings.iter().for_each(|warning| console.warn(path, warning));
                console.say(&finished.summary);
            }
            Err(error) if device_error(&error).is_some_and(is_fatal) => {
                return Err(Stop::Failed(error));
            }
            Err(error) => exit_code = exit_code.max(console.fail(&error)),
        }
        Ok(())
    };
    let (groups, work) = (paths.chunks(job.inputs_together()), |group| worker.process(group));
    let ended = gpuvision_batch::in_order(groups, workers, work, |group, finished| {
        group.iter().zip(finished).try_for_each(|(path, finished)| collect(path, finished))
    });
    if let Err(Stop::Failed(error)) = ended {
        return Err(error);
    }
    if paths.is_empty() {
        console.say("there is no input left to do");
        collected.append(&[])?;
    }
    collected.commit()?;
    if exit_code == 0 { Ok(()) } else { Err(Reported(exit_code).into()) }
}

/// Why a batch ends before its last input.
enum Stop {
    /// Every output is a pipe that has been closed.
    NobodyReads,
    /// No later input could succeed, and no collected table would be whole.
    Failed(Error),
}

/// After a fault, the driver refuses all further work of the process.
fn is_fatal(error: &DeviceError) -> bool {
    *error != DeviceError::OutOfMemory
}
