//! One piece of work, and the ways to time it.

mod command;
mod pipe;
mod python;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use gpuvision_cuda::{Device, Timings};
use gpuvision_formats::labels::Format;
use gpuvision_formats::volume::{self, Geometry};
use gpuvision_samples::Samples;
use tempfile::TempDir;

pub(crate) use self::command::first_gpu;
pub(crate) use self::pipe::Film;
use crate::options::Bench;

/// Runs repeat until they have taken this long together, or there are this many.
const ENOUGH_TIME: Duration = Duration::from_millis(400);
const ENOUGH_RUNS: usize = 21;

/// Where to time an algorithm.
#[derive(Clone, Copy)]
pub(crate) enum On {
    /// The first GPU, with the time to beat in milliseconds if there is one.
    Gpu(Option<f64>),
    Cpu,
}

pub(crate) struct Case<'a> {
    bench: &'a Bench,
    name: String,
    is_run_once: bool,
    /// Commands and peers run here.
    folder: TempDir,
}

impl Bench {
    /// The case of this name, unless the filters leave it out.
    pub(crate) fn case(&self, name: &str) -> Result<Option<Case<'_>>> {
        let has_any = |words: &[String]| words.iter().any(|it| name.contains(it));
        let wanted = (self.filters.is_empty() || has_any(&self.filters)) && !has_any(&self.skip);
        wanted
            .then(|| {
                Ok(Case {
                    bench: self,
                    name: name.to_owned(),
                    is_run_once: self.once,
                    folder: TempDir::new()?,
                })
            })
            .transpose()
    }
}

impl Case<'_> {
    /// For work that is long, or that repeats by itself.
    pub(crate) fn once(self) -> Self {
        Self { is_run_once: true, ..self }
    }

    /// Times the algorithm alone, from input on the device to result on the device. `run` also
    /// returns a few words on its result.
    pub(crate) fn kernels<Engine, Error: Into<anyhow::Error>>(
        &self,
        places: &[On],
        open: fn(Device) -> Result<Engine, Error>,
        run: impl Fn(&mut Engine) -> Result<(Timings, String)>,
    ) -> Result<()> {
        for &place in places {
            let (device, target) = match place {
                On::Gpu(target) => (Device::Cuda(0), target),
                On::Cpu => (Device::Cpu, None),
            };
            if !self.devices().contains(&device) {
                continue;
            }
            let mut engine = open(device).map_err(Into::into)?;
            let (timings, mut notes) =
                self.median(device, || run(&mut engine), |(timings, _)| timings.compute)?;
            let mut on = format!("CPU, {} threads", rayon::current_num_threads());
            if device != Device::Cpu {
                on = "GPU".to_owned();
                let (up, down) = (shown(timings.upload), shown(timings.download));
                notes += &format!(
                    "; up {up}, down {down}; {:.0} MB",
                    timings.peak_device_bytes as f64 / 1e6
                );
            }
            self.row(&on, timings.compute, target, &notes);
        }
        Ok(())
    }

    /// Writes a file for commands and peers to read.
    pub(crate) fn save<E: Into<anyhow::Error>>(
        &self,
        name: &str,
        write: impl FnOnce(&mut BufWriter<File>) -> Result<(), E>,
    ) -> Result<()> {
        if !self.bench.gpu_only {
            let mut file = BufWriter::new(File::create(self.folder.path().join(name))?);
            write(&mut file).map_err(Into::into)?;
            file.flush()?;
        }
        Ok(())
    }

    /// Writes a volume, or a picture of one slice, in the format that its name asks for.
    pub(crate) fn save_volume(&self, name: &str, samples: &Samples) -> Result<()> {
        let format = if name.ends_with(".npy") { Format::Npy } else { Format::Nifti };
        self.save(name, |file| {
            volume::write(file, format, samples, &Geometry::from_spacing([1.0; 3]))
        })
    }

    /// Times a call by the wall clock, and returns that time.
    pub(crate) fn call<T>(
        &self,
        device: Device,
        target: Option<f64>,
        mut run: impl FnMut() -> Result<T>,
    ) -> Result<Duration> {
        let timed = || {
            let started = Instant::now();
            run().map(|_result| started.elapsed())
        };
        let time = self.median(device, timed, |&time| time)?;
        self.row(&format!("Rust, {device}"), time, target, "");
        Ok(time)
    }

    fn devices(&self) -> Vec<Device> {
        let gpu = self.bench.gpu.as_ref().map(|_| Device::Cuda(0));
        gpu.into_iter().chain((!self.bench.gpu_only).then_some(Device::Cpu)).collect()
    }

    /// The run with the median time. A GPU's first run fills its caches and memory pool, and is
    /// left out.
    fn median<T>(
        &self,
        device: Device,
        mut run: impl FnMut() -> Result<T>,
        time: fn(&T) -> Duration,
    ) -> Result<T> {
        if self.is_run_once {
            return run();
        }
        if device != Device::Cpu {
            run()?;
        }
        let (started, mut runs) = (Instant::now(), Vec::new());
        // An odd count, so that the median is one run.
        while runs.len() % 2 == 0 || (runs.len() < ENOUGH_RUNS && started.elapsed() < ENOUGH_TIME) {
            runs.push(run()?);
        }
        runs.sort_by_key(time);
        Ok(runs.swap_remove(runs.len() / 2))
    }

    fn row(&self, on: &str, time: Duration, target_ms: Option<f64>, notes: &str) {
        let target = target_ms.map(|ms| Duration::from_secs_f64(ms / 1e3));
        let verdict = target.map(|target| {
            format!("{}{}", shown(target), if time > target { ", missed" } else { "" })
        });
        println!(
            "| {} | {on} | {} | {} | {notes} |",
            self.name,
            shown(time),
            verdict.unwrap_or_default()
        );
    }
}

/// Three significant digits.
fn shown(time: Duration) -> String {
    let (value, unit) = if time.as_secs() > 0 {
        (time.as_secs_f64(), "s")
    } else {
        (time.as_secs_f64() * 1e3, "ms")
    };
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize;
    format!("{value:.decimals$} {unit}")
}
