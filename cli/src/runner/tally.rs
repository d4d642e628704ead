//! What a person is told of an input's frames, which may be too many for a line each.

use std::time::Instant;

use anyhow::{Error, anyhow};
use gpuvision_batch::Item;
use gpuvision_cuda::Device;
use gpuvision_interface::counted;

use super::worker::Finished;
use crate::console::Console;

/// The frames of one input whose warnings are shown, and as many whose errors are.
const MOST_TOLD: usize = 5;

pub(super) struct Tally<'a> {
    input: Item<'a>,
    console: &'a Console,
    started: Instant,
    frames: usize,
    /// What was found, and how many in all.
    found: (String, u64),
    devices: Vec<Device>,
    last_warnings: Vec<String>,
    warned: usize,
    failed: usize,
}

impl<'a> Tally<'a> {
    pub(super) fn new(input: Item<'a>, started: Instant, console: &'a Console) -> Self {
        let (found, devices, last_warnings) = Default::default();
        Self {
            input,
            console,
            started,
            frames: 0,
            found,
            devices,
            last_warnings,
            warned: 0,
            failed: 0,
        }
    }

    pub(super) fn add(&mut self, Finished { item, device, count, warnings, .. }: Finished) {
        self.frames += 1;
        self.found = (count.0, self.found.1 + count.1);
        if !self.devices.contains(&device) {
            self.devices.push(device);
        }
        self.warned += usize::from(!warnings.is_empty());
        if !warnings.is_empty() && self.warned <= MOST_TOLD && warnings != self.last_warnings {
            warnings.iter().for_each(|warning| self.console.warn(item, warning));
            self.last_warnings = warnings;
        }
    }

    /// Returns the exit code, if the error is shown.
    pub(super) fn fail(&mut self, error: &Error) -> Option<u8> {
        self.failed += 1;
        (self.failed <= MOST_TOLD).then(|| self.console.fail(error))
    }

    pub(super) fn has_failures(&self) -> bool {
        self.failed > 0
    }

    pub(super) fn finish(self) {
        let Self { input, console, found: (things, count), .. } = self;
        if self.warned > 1 {
            console.warn(input, &format!("{} frames had warnings", self.warned));
        }
        if self.failed > MOST_TOLD {
            console.fail(&anyhow!("{input}: {} frames failed in all", self.failed));
        }
        if self.frames > 0 {
            let devices: Vec<_> = self.devices.iter().map(Device::to_string).collect();
            console.say(&format!(
                "{input}: {} in {}, on {} in {:.3} s",
                counted(count as usize, things.trim_end_matches('s')),
                counted(self.frames, "frame"),
                devices.join(" and "),
                self.started.elapsed().as_secs_f64()
            ));
        }
    }
}
