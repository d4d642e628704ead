//! The life of one input: read, compute, write.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Error, Result};
use gpuvision_batch::{Sink, is_stream};
use gpuvision_cuda::{Device, DeviceError};
use gpuvision_dispatch::{Choice, Dispatcher, device_error, gpu_advice};
use gpuvision_interface::{Cost, as_flags};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::collected::Rows;
use super::plan::{Content, Plan};
use crate::console::Console;
use crate::failure::{About, is_closed_pipe};
use crate::job::{Done, Job, Summary};
use crate::signals;

pub(super) struct Worker<'a, J: Job> {
    plan: &'a Plan<'a, J>,
    dispatcher: Dispatcher,
    finishes_on_signal: bool,
    console: &'a Console,
}

/// What is left of an input once its own files are written.
pub(super) struct Finished {
    /// Its rows for each collecting output.
    pub(super) rows: Vec<Rows>,
    pub(super) summary: String,
    pub(super) warnings: Vec<String>,
}

impl<'a, J: Job> Worker<'a, J> {
    pub(super) fn new(
        plan: &'a Plan<'a, J>,
        device: Choice,
        inputs: &[&Path],
        finishes_on_signal: bool,
        console: &'a Console,
    ) -> Self {
        let mut dispatcher = Dispatcher::new(device, inputs.len());
        let first = inputs.first().and_then(|path| path.metadata().ok());
        dispatcher.open_early(first.and_then(|file| plan.job.least_cost(file.len())));
        Self { plan, dispatcher, finishes_on_signal, console }
    }

    /// Takes neighbours in the batch through their lives together.
    pub(super) fn process(&self, paths: &[&Path]) -> Vec<Result<Finished>> {
        let read = map_all(paths.iter().collect(), |path| timed(|| self.plan.job.read(path)));
        let inputs: Vec<_> = read.iter().filter_map(|(input, _)| input.as_ref().ok()).collect();
        if self.finishes_on_signal {
            signals::let_work_finish();
        }
        let (computed, compute) = timed(|| self.compute_each(&inputs));

        let mut computed = computed.into_iter();
        let done = paths.iter().zip(read).map(|(path, (input, read))| {
            let input = input?;
            let (outcome, device) = computed.next().expect("each input has one").about(path)?;
            Ok((Done { path, input, outcome }, device, read))
        });
        map_all(done.collect(), |done: Result<_>| {
            let (done, device, read) = done?;
            self.finish(done, device, read, compute)
        })
    }

    /// Inputs that fail together are tried alone, so that one does not spoil the rest.
    fn compute_each(&self, inputs: &[&J::Input]) -> Vec<Result<(J::Outcome, Device)>> {
        if inputs.is_empty() {
            return Vec::new();
        }
        match self.compute(inputs) {
            Ok((outcomes, device)) => outcomes.into_iter().map(|it| Ok((it, device))).collect(),
            Err(error) if inputs.len() == 1 => vec![Err(error)],
            Err(_) => inputs.chunks(1).flat_map(|alone| self.compute_each(alone)).collect(),
        }
    }

    fn compute(&self, inputs: &[&J::Input]) -> Result<(Vec<J::Outcome>, Device)> {
        let job = self.plan.job;
        let needs = inputs.iter().map(|input| job.cost(input).needs).sum();
        let cost = Cost { needs, ..job.cost(inputs[0]) };
        let computed =
            self.dispatcher.run(cost, |device| job.compute_all(device, inputs, self.console));
        computed.map_err(|error| match device_error(&error) {
            Some(DeviceError::OutOfMemory) => {
                Error::from(DeviceError::OutOfMemory).context(as_flags(&gpu_advice(needs)))
            }
            _ => error,
        })
    }

    /// `read` and `compute` are in seconds.
    fn finish(&self, done: Done<J>, device: Device, read: f64, compute: f64) -> Result<Finished> {
        let (job, path) = (self.plan.job, done.path);
        let writing = Instant::now();
        let Summary { found, warnings, figures } = job.summary(&done);
        let (rows, files) = self.write(&done, || {
            let seconds = json!({ "read": read, "compute": compute, "write": writing.elapsed().as_secs_f64() });
            let mut report = json!({ "input": path.to_string_lossy(), "device": device.to_string(), "seconds": seconds });
            figures.as_object().into_iter().flatten().for_each(|(name, value)| report[name] = value.clone());
            report
        })?;

        let seconds = read + compute + writing.elapsed().as_secs_f64();
        let mut summary = format!("{}: {found}, on {device} in {seconds:.3} s", path.display());
        for (index, file) in files.iter().enumerate() {
            summary += &format!("{} {}", if index == 0 { "; wrote" } else { "," }, file.display());
        }
        Ok(Finished { rows, summary, warnings })
    }

    /// Writes the input's own outputs, and names none of them unless all are whole. Returns its
    /// rows for the collecting outputs, and the files that hold its results.
    fn write(
        &self,
        done: &Done<J>,
        report: impl Fn() -> Value,
    ) -> Result<(Vec<Rows>, Vec<PathBuf>)> {
        let (mut rows, mut files, mut sinks) = (Vec::new(), Vec::new(), Vec::new());
        for output in self.plan.outputs(done.path) {
            let path = output.pattern.for_input(done.path);
            let write = |out: &mut (dyn Write + Send)| match output.product {
                Content::Product(product) => self.plan.job.write(product, done, out),
                Content::Report => Ok(writeln!(out, "{}", report())?),
            };
            let own_header = match output.product {
                Content::Product(product) => self.plan.job.header(product, done),
                Content::Report => None,
            };
            let header = own_header.or_else(|| output.header.clone()).unwrap_or_default();
            if output.collects() {
                let mut bytes = Vec::new();
                write(&mut bytes).about(&path)?;
                rows.push(Rows { header, bytes });
            } else {
                match fill(&path, &header, write).about(&path) {
                    Err(error) if is_closed_pipe(&error) => {}
                    sink => sinks.push((sink?, path.clone())),
                }
            }
            files.extend((!is_stream(&path)).then_some(path));
        }
        sinks.into_iter().try_for_each(|(sink, path)| sink.commit().about(&path))?;
        Ok((rows, files))
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64())
}

/// One item stays on this thread, since reading it may wait on a pipe.
fn map_all<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    if items.len() == 1 {
        items.into_iter().map(work).collect()
    } else {
        items.into_par_iter().map(work).collect()
    }
}

fn fill(
    path: &Path,
    header: &[u8],
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
) -> Result<Sink> {
    let mut sink = Sink::create(path)?;
    sink.write_all(header)?;
    write(&mut sink)?;
    sink.flush()?;
    Ok(sink)
}
