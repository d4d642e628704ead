//! The life of one item: read, compute, write.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Error, Result};
use gpuvision_batch::{FolderSink, Item, Sink, is_stream};
use gpuvision_cuda::{Device, DeviceError};
use gpuvision_dispatch::{Dispatcher, device_error, gpu_advice};
use gpuvision_interface::{Cost, as_flags};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::collected::Rows;
use super::feed::{Parent, Task};
use super::plan::{Content, Plan};
use crate::console::Console;
use crate::failure::{About, is_closed_pipe};
use crate::job::{Done, Job, Summary};
use crate::output::Scope;
use crate::reading::Source;
use crate::{labels, parts, signals};

pub(super) struct Worker<'a, J: Job> {
    pub(super) plan: &'a Plan<'a, J>,
    pub(super) dispatcher: &'a Dispatcher,
    pub(super) finishes_on_signal: bool,
    pub(super) console: &'a Console,
}

/// What is left of an item once its own files are written.
pub(super) struct Finished<'a> {
    pub(super) item: Item<'a>,
    pub(super) device: Device,
    /// Its rows for each output that the run shares, and for each that its input's frames do.
    pub(super) run_rows: Vec<Rows>,
    pub(super) film_rows: Vec<Rows>,
    /// What was found, and how many.
    pub(super) count: (String, u64),
    pub(super) warnings: Vec<String>,
    found: String,
    seconds: f64,
    /// The files that hold its results.
    files: Vec<PathBuf>,
}

impl Finished<'_> {
    pub(super) fn tell(&self, console: &Console) {
        let Self { item, device, found, seconds, .. } = self;
        self.warnings.iter().for_each(|warning| console.warn(*item, warning));
        let mut summary = format!("{item}: {found}, on {device} in {seconds:.3} s");
        for (index, file) in self.files.iter().filter(|file| !is_stream(file)).enumerate() {
            summary += &format!("{} {}", if index == 0 { "; wrote" } else { "," }, file.display());
        }
        console.say(&summary);
    }
}

impl<'a, J: Job> Worker<'a, J> {
    /// Takes neighbours in the batch through their lives together.
    pub(super) fn process(&self, tasks: Vec<Task<'a>>) -> Vec<(Parent<'a>, Result<Finished<'a>>)> {
        let (parents, sources): (Vec<_>, _) = tasks.into_iter().unzip();
        let read = map_all(sources, |source: Result<Source<'a>>| -> Result<_> {
            let source = source?;
            let (item, (input, seconds)) = (source.item, timed(|| self.plan.job.read(source)));
            Ok((item, input?, seconds))
        });
        let inputs: Vec<_> = read.iter().flatten().map(|(_, input, _)| input).collect();
        if self.finishes_on_signal {
            signals::let_work_finish();
        }
        let (computed, compute) = timed(|| self.compute_each(&inputs));

        let mut computed = computed.into_iter();
        let done = read.into_iter().map(|read| {
            let (item, input, read) = read?;
            let (outcome, device) = computed.next().expect("each input has one").about(item)?;
            Ok((Done { item, input, outcome }, device, read))
        });
        let finished = map_all(done.collect(), |done: Result<_>| {
            let (done, device, read) = done?;
            self.finish(done, device, read, compute)
        });
        let advised = |error| if J::TAKES_PARTS { parts::advised(error) } else { error };
        parents.into_iter().zip(finished.into_iter().map(|it| it.map_err(advised))).collect()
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
        let cost = Cost::together(inputs.iter().map(|input| job.cost(input)));
        let computed =
            self.dispatcher.run(cost, |device| job.compute_all(device, inputs, self.console));
        computed.map_err(|error| match device_error(&error) {
            Some(DeviceError::OutOfMemory) => {
                let mut advice = as_flags(&gpu_advice(cost.needs));
                advice.extend(J::TAKES_PARTS.then(|| format!("; {}", parts::ADVICE)));
                Error::from(DeviceError::OutOfMemory).context(advice)
            }
            _ => error,
        })
    }

    /// `read` and `compute` are in seconds.
    fn finish(
        &self,
        done: Done<'a, J>,
        device: Device,
        read: f64,
        compute: f64,
    ) -> Result<Finished<'a>> {
        let (item, writing) = (done.item, Instant::now());
        let Summary { found, warnings, figures } = self.plan.job.summary(&done);
        let figures = || figures.as_object().into_iter().flatten();
        let count =
            figures().next().and_then(|(name, count)| Some((name.clone(), count.as_u64()?)));
        let (count, (run_rows, film_rows, files)) = (count.unwrap_or_default(), Default::default());
        let mut finished = Finished {
            item,
            device,
            run_rows,
            film_rows,
            count,
            warnings,
            found,
            seconds: 0.0,
            files,
        };
        self.write(&done, &mut finished, || {
            let mut report = json!({ "input": item.path.to_string_lossy() });
            item.frame().inspect(|&number| report["frame"] = number.into());
            report["device"] = device.to_string().into();
            report["seconds"] = json!({ "read": read, "compute": compute, "write": writing.elapsed().as_secs_f64() });
            figures().for_each(|(name, value)| report[name] = value.clone());
            report
        })?;
        Ok(Finished { seconds: read + compute + writing.elapsed().as_secs_f64(), ..finished })
    }

    /// Writes the item's own outputs, and names none of them unless all are whole. Its rows for the
    /// others are left in `finished`.
    fn write(
        &self,
        done: &Done<J>,
        finished: &mut Finished,
        report: impl Fn() -> Value,
    ) -> Result<()> {
        let (item, mut sinks, mut folders) = (done.item, Vec::new(), Vec::new());
        for output in self.plan.outputs(item) {
            let path = output.pattern.of(item);
            let write = |out: &mut (dyn Write + Send)| match output.product {
                Content::Product(product) => self.plan.job.write(product, done, out),
                Content::Report => Ok(writeln!(out, "{}", report())?),
            };
            let (own_header, footer) = match output.product {
                Content::Product(it) => (self.plan.job.header(it, done), self.plan.job.footer(it)),
                Content::Report => (None, &[][..]),
            };
            let header = own_header.or_else(|| output.header.clone()).unwrap_or_default();
            let rows = match output.scope(item.is_frame) {
                Scope::Run => Some(&mut finished.run_rows),
                Scope::Film => Some(&mut finished.film_rows),
                Scope::Item => None,
            };
            if let Some(rows) = rows {
                let mut bytes = Vec::new();
                write(&mut bytes).about(&path)?;
                rows.push(Rows { header, bytes, footer });
            } else {
                item.frame().map_or(Ok(()), |_| self.plan.check_frame(item, &path))?;
                if output.is_zarr {
                    let folder = FolderSink::create(&path).about(&path)?;
                    self.plan.job.write_zarr(done, &folder).about(&path)?;
                    folders.push((folder, path.clone()));
                } else {
                    match fill(&path, [&header, footer], write).about(&path) {
                        Err(error) if is_closed_pipe(&error) => {}
                        sink => sinks.push((sink?, path.clone())),
                    }
                }
            }
            finished.files.push(path);
        }
        // The plan has not seen a later frame's, nor what has appeared since.
        folders.iter().try_for_each(|(_, path)| labels::check_replaceable(path).about(path))?;
        folders.into_iter().try_for_each(|(folder, path)| folder.commit().about(&path))?;
        sinks.into_iter().try_for_each(|(sink, path)| sink.commit().about(&path))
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
    [header, footer]: [&[u8]; 2],
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
) -> Result<Sink> {
    let mut sink = Sink::create(path)?;
    sink.write_all(header)?;
    write(&mut sink)?;
    sink.write_all(footer)?;
    sink.flush()?;
    Ok(sink)
}
