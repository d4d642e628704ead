//! Runs a [`Job`] on every input or frame: reading, the device and writing overlap, and a bad file
//! stops nothing.

mod collected;
mod collector;
mod feed;
mod plan;
mod tally;
mod worker;

use anyhow::{Context, Result};
use gpuvision_dispatch::Dispatcher;

use self::collector::Collector;
use self::feed::Feed;
use self::plan::Plan;
use self::worker::Worker;
use crate::args::{Inputs, RunArgs};
use crate::console::Console;
use crate::job::Job;
use crate::{failure, signals};

pub(crate) fn run<J: Job>(job: &J, inputs: Inputs, args: &RunArgs) -> Result<()> {
    let plan = &Plan::new(job, &inputs, args.report.as_deref())?;
    signals::watch().context("cannot watch for signals")?;

    let by_frames = plan.any_item().is_frame;
    // In a batch, unfinished results would replace or pass for finished ones.
    let is_alone = inputs.paths().count() == 1 && !inputs.skip_existing && !by_frames;
    let finishes_on_signal = J::FINISHES_ON_SIGNAL && is_alone;
    by_frames.then(gpuvision_memory::keep_freed_frames);
    let console = &Console::new(plan.paths.len(), by_frames, args.quiet);
    let mut dispatcher = Dispatcher::new(args.device, plan.paths.len());
    let first = plan.paths.first().and_then(|path| path.metadata().ok());
    dispatcher.open_early(first.and_then(|file| job.least_cost(file.len())));

    let feed = Feed { plan, dispatcher: &dispatcher, console };
    let worker = Worker { plan, dispatcher: &dispatcher, finishes_on_signal, console };
    let mut collector = Collector::new(plan, console);
    let workers = job.inputs_at_once().min(rayon::current_num_threads() + 1);
    let collect = |group| {
        let collected = collector.collect(group);
        // The next frame of a live source may never come, and its reader cannot be woken.
        if collector.is_live() && collected.is_err() {
            let ended = collector.finish(collected);
            signals::exit_now(ended.map_or_else(|error| failure::report(&error), |()| 0));
        }
        collected
    };
    let work = |group| worker.process(group);
    let collected = gpuvision_batch::in_order(feed.tasks(), workers, work, collect);
    collector.finish(collected)
}
