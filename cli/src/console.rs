//! What a person reads on standard error: summaries, warnings and progress.

use std::io::{self, Write};
use std::ops::ControlFlow;

use gpuvision_batch::Item;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::{failure, signals};

/// One bar counts the files or frames of a batch, or the steps of a single input. It shows on a terminal
/// only.
pub(crate) struct Console {
    bar: ProgressBar,
    quiet: bool,
    is_batch: bool,
}

impl Console {
    pub(crate) fn new(inputs: usize, by_frames: bool, quiet: bool) -> Self {
        let target =
            if quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}")
            .expect("the template is valid");
        let bar = ProgressBar::with_draw_target(Some(inputs as u64), target).with_style(style);
        Self { bar, quiet, is_batch: inputs > 1 || by_frames }
    }

    /// Counts an input's frames in its place, if it is known how many there are.
    pub(crate) fn expect_frames(&self, count: Option<usize>) {
        match count {
            Some(count) => self.bar.inc_length((count as u64).saturating_sub(1)),
            None => self.bar.unset_length(),
        }
    }

    /// Shows how far one input's work is, and says whether a signal asks it to stop.
    pub(crate) fn progress(&self, done: u64, total: u64, status: String) -> ControlFlow<()> {
        if !self.is_batch {
            self.bar.set_length(total);
            self.bar.set_position(done);
            self.bar.set_message(status);
        }
        signals::exit_code().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
    }

    pub(crate) fn input_done(&self) {
        if self.is_batch { self.bar.inc(1) } else { self.bar.finish_and_clear() }
    }

    pub(crate) fn say(&self, line: &str) {
        if !self.quiet {
            // A closed standard error is no reason to stop the work.
            let _ = self.bar.suspend(|| writeln!(io::stderr(), "{line}"));
        }
    }

    pub(crate) fn warn(&self, item: Item, warning: &str) {
        self.say(&format!("warning: {item}: {warning}"));
    }

    /// Prints an error, quiet or not, and returns its exit code.
    pub(crate) fn fail(&self, error: &anyhow::Error) -> u8 {
        self.bar.suspend(|| failure::report(error))
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
