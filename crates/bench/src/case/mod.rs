//! One piece of work, and the ways to time it.

mod command;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;
use gpuvision_cuda::{Device, Timings};
use tempfile::TempDir;

use crate::Bench;

/// Runs repeat until they have taken this long together, or there are this many.
const ENOUGH_TIME: Duration = Duration::from_secs(1);
const ENOUGH_RUNS: usize = 21;

/// Where to time an algorithm.
#[derive(Clone, Copy)]
pub(crate) enum On {
    /// The first GPU, with the time to beat in milliseconds if there is one.
    Gpu(Option<f64>),
    AllCores,
    TwoCores,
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
        let wanted =
            self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter));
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
        run: impl Fn(&mut Engine) -> Result<(Timings, String)> + Sync,
    ) -> Result<()> {
        for &place in places {
            let (device, threads, target) = match place {
                On::Gpu(target) => (Device::Cuda(0), 0, target),
                On::AllCores => (Device::Cpu, 0, None),
                On::TwoCores => (Device::Cpu, 2, None),
            };
            if !self.devices().contains(&device) {
                continue;
            }
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
            let (timings, mut notes) = pool.install(|| {
                let mut engine = open(device).map_err(Into::into)?;
                self.median(device, || run(&mut engine), |(timings, _)| timings.compute)
            })?;
            let mut on = format!("CPU, {} threads", pool.current_num_threads());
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

    /// Runs a peer's script, which prints a line of name, seconds and notes, between tabs, for each
    /// peer.
    pub(crate) fn peer(&self, script: &str, arguments: &[&str]) -> Result<()> {
        let Some(peers) = self.bench.peers.as_ref().filter(|_| !self.bench.gpu_only) else {
            return Ok(());
        };
        let mut python = Command::new("python3");
        let output = python
            .arg(peers.canonicalize()?.join(script))
            .args(arguments)
            .current_dir(&self.folder)
            .output()?;
        if !output.status.success() {
            eprintln!(
                "{script} did not run: {}",
                String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or("")
            );
        }
        for line in String::from_utf8(output.stdout)?.lines() {
            if let [name, seconds, notes] = line.split('\t').collect::<Vec<_>>()[..] {
                self.row(name, Duration::from_secs_f64(seconds.parse()?), None, notes);
            }
        }
        Ok(())
    }

    fn devices(&self) -> Vec<Device> {
        let gpu = gpuvision_cuda::gpus().is_ok().then_some(Device::Cuda(0));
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
