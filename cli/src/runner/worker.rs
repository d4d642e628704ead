//! The life of one input: read, compute, write.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Error, Result};
use gpuvision_batch::{Sink, is_stream};
use gpuvision_cuda::{Device, DeviceError};
use serde_json::{Value, json};

use super::plan::{Content, Plan};
use crate::allocator;
use crate::console::Console;
use crate::engines::{DeviceChoice, Engines};
use crate::failure::{About, device_error, is_closed_pipe};
use crate::job::{Done, Job, Summary};

pub(super) struct Worker<'a, J: Job> {
    plan: &'a Plan<'a, J>,
    engines: Mutex<Engines<J::Engine>>,
    inputs: usize,
    console: &'a Console,
}

/// What is left of an input once its own files are written.
pub(super) struct Finished {
    /// Its rows for each collecting output.
    pub(super) rows: Vec<Vec<u8>>,
    pub(super) summary: String,
    pub(super) warnings: Vec<String>,
}

impl<'a, J: Job> Worker<'a, J> {
    pub(super) fn new(
        plan: &'a Plan<'a, J>,
        device: DeviceChoice,
        inputs: usize,
        console: &'a Console,
    ) -> Self {
        Self { plan, engines: Mutex::new(Engines::new(device, J::open)), inputs, console }
    }

    pub(super) fn process(&self, path: &Path) -> Result<Finished> {
        let job = self.plan.job;
        let started = Instant::now();
        let input = job.read(path)?;
        let read = started.elapsed().as_secs_f64();

        let mut engines = self.engines.lock().unwrap_or_else(PoisonError::into_inner);
        let computing = Instant::now();
        let (outcome, device) = self.compute(&mut engines, &input).about(path)?;
        let compute = computing.elapsed().as_secs_f64();
        drop(engines);

        let writing = Instant::now();
        let done = Done { path, input, outcome };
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

    fn compute(
        &self,
        engines: &mut Engines<J::Engine>,
        input: &J::Input,
    ) -> Result<(J::Outcome, Device)> {
        let (job, needs) = (self.plan.job, self.plan.job.memory(input));
        let computed =
            engines.run(job.core_seconds(input) * self.inputs as f64, |engine, device| {
                needs.check(device)?;
                allocator::exit_if_full(|| job.compute(engine, input, self.console))
            });
        computed.map_err(|error| match device_error(&error) {
            Some(DeviceError::OutOfMemory) => {
                Error::from(DeviceError::OutOfMemory).context(needs.gpu_advice())
            }
            _ => error,
        })
    }

    /// Writes the input's own outputs, and names none of them unless all are whole. Returns its
    /// rows for the collecting outputs, and the files that hold its results.
    fn write(
        &self,
        done: &Done<J>,
        report: impl Fn() -> Value,
    ) -> Result<(Vec<Vec<u8>>, Vec<PathBuf>)> {
        let (mut rows, mut files, mut sinks) = (Vec::new(), Vec::new(), Vec::new());
        for output in self.plan.outputs(done.path) {
            let path = output.pattern.for_input(done.path);
            let write = |out: &mut (dyn Write + Send)| match output.product {
                Content::Product(product) => self.plan.job.write(product, done, out),
                Content::Report => Ok(writeln!(out, "{}", report())?),
            };
            if output.collects() {
                let mut bytes = Vec::new();
                write(&mut bytes).about(&path)?;
                rows.push(bytes);
            } else {
                match fill(&path, output.header.as_deref().unwrap_or_default(), write).about(&path)
                {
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
