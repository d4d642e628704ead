//! Runs a [`Job`] on every input: reading, the device and writing overlap, and a bad file stops
//! nothing.

mod collected;
mod plan;
mod worker;

use std::path::Path;

use anyhow::{Context, Result};
use gpuvision_cuda::DeviceError;

use self::collected::Collected;
use self::plan::Plan;
use self::worker::{Finished, Worker};
use crate::args::{Inputs, RunArgs};
use crate::console::Console;
use crate::failure::{Reported, device_error, is_closed_pipe};
use crate::job::Job;
use crate::signals;

pub(crate) fn run<J: Job>(job: &J, inputs: Inputs, args: &RunArgs) -> Result<()> {
    let plan = Plan { job, report: args.report.as_deref() };
    // In a batch, unfinished results would replace or pass for finished ones.
    let finishes_on_signal =
        J::FINISHES_ON_SIGNAL && inputs.paths().count() == 1 && !inputs.skip_existing;
    let paths = plan.check(&inputs)?;
    signals::watch().context("cannot watch for signals")?;
    let threads = rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, usize::from));
    threads.build_global().context("cannot start the threads (try --threads)")?;

    let console = Console::new(paths.len(), args.quiet);
    let worker = Worker::new(&plan, args.device, paths.len(), finishes_on_signal, &console);
    let mut collected = Collected::new(plan.collecting_outputs());
    let (mut exit_code, mut remaining) = (0, paths.len());
    let workers = J::INPUTS_AT_ONCE.min(rayon::current_num_threads() + 1);
    let mut collect = |path: &Path, finished: Result<Finished>| {
        console.input_done();
        remaining -= 1;
        match finished {
            Ok(finished) => {
                collected.append(&finished.rows, remaining > 0)?;
                finished.warnings.iter().for_each(|warning| console.warn(path, warning));
                console.say(&finished.summary);
            }
            Err(error) if matches!(device_error(&error), Some(DeviceError::Unavailable(_))) => {
                return Err(error);
            }
            Err(error) => exit_code = exit_code.max(console.fail(&error)),
        }
        Ok(())
    };
    let (groups, work) = (paths.chunks(job.inputs_together()), |group| worker.process(group));
    let ended = gpuvision_batch::in_order(groups, workers, work, |group, finished| {
        group.iter().zip(finished).try_for_each(|(path, finished)| collect(path, finished))
    });
    match ended {
        // Nobody reads any more, which does not make an earlier failure good.
        Err(error) if is_closed_pipe(&error) => {}
        ended => {
            ended?;
            if paths.is_empty() {
                console.say("there is no input left to do");
                collected.append(&[], false)?;
            }
            collected.commit()?;
        }
    }
    if exit_code == 0 { Ok(()) } else { Err(Reported(exit_code).into()) }
}
