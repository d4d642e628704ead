//! Measurements of the whole `gpuvision` that lies beside this program.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use gpuvision_cuda::Device;

use super::{Case, shown};

/// Asks the program, since a driver that this process had started would start faster for it.
pub(crate) fn first_gpu() -> Result<Option<String>> {
    let listed = gpuvision()?.arg("devices").output().context("cannot run gpuvision")?.stdout;
    Ok(String::from_utf8(listed)?
        .lines()
        .find_map(|line| line.strip_prefix("cuda:0\t"))
        .map(String::from))
}

fn gpuvision() -> Result<Command> {
    Ok(Command::new(std::env::current_exe()?.with_file_name("gpuvision")))
}

impl Case<'_> {
    /// Times it on each device.
    pub(crate) fn command(&self, arguments: &[&str], gpu_target: Option<f64>) -> Result<()> {
        self.command_on(&self.devices(), arguments, gpu_target)
    }

    /// For work that would take the CPU minutes.
    pub(crate) fn command_on_gpu(&self, arguments: &[&str], target: f64) -> Result<()> {
        self.command_on(
            &self.bench.gpu.as_ref().map_or(vec![], |_| vec![Device::Cuda(0)]),
            arguments,
            Some(target),
        )
    }

    pub(crate) fn command_on_cpu(&self, arguments: &[&str]) -> Result<()> {
        self.command_on(&[Device::Cpu], arguments, None)
    }

    fn command_on(
        &self,
        devices: &[Device],
        arguments: &[&str],
        gpu_target: Option<f64>,
    ) -> Result<()> {
        for &device in devices.iter().filter(|_| !self.bench.gpu_only) {
            let time = self.time_on(device, &device.to_string(), arguments)?;
            let target = gpu_target.filter(|_| device != Device::Cpu);
            let notes = format!("`{}`", arguments.join(" "));
            self.row(&format!("whole command, {device}"), time, target, &notes);
        }
        Ok(())
    }

    /// Times it on a GPU whose driver has compiled none of our kernels yet.
    pub(crate) fn first_use(&self, arguments: &[&str], target: f64) -> Result<()> {
        if self.bench.gpu.is_some() && !self.bench.gpu_only {
            let mut command = self.program("cuda", arguments)?;
            command.env("CUDA_CACHE_PATH", self.folder.path().join("empty-cache"));
            let notes = format!("`{}`", arguments.join(" "));
            self.row("whole command, cuda:0", time(&mut command)?, Some(target), &notes);
        }
        Ok(())
    }

    /// Times `--device auto`, whose target is a fifth more than the better device takes.
    pub(crate) fn auto(&self, arguments: &[&str]) -> Result<()> {
        let (false, &[gpu, cpu]) = (self.bench.gpu_only, &self.devices()[..]) else {
            return Ok(());
        };
        let on_gpu = self.time_on(gpu, "cuda", arguments)?;
        let on_cpu = self.time_on(cpu, "cpu", arguments)?;
        let time = self.time_on(cpu, "auto", arguments)?;
        let target = 1.2e3 * on_gpu.min(on_cpu).as_secs_f64();
        let notes = format!("cuda {}, cpu {}", shown(on_gpu), shown(on_cpu));
        self.row("whole command, auto", time, Some(target), &notes);
        Ok(())
    }

    /// Gives its time and its most resident memory in one run on each device.
    pub(crate) fn peak_memory(&self, arguments: &[&str]) -> Result<()> {
        for device in self.devices().into_iter().filter(|_| !self.bench.gpu_only) {
            let started = Instant::now();
            let mut child = self.program(&device.to_string(), arguments)?.spawn()?;
            let mut peak = 0;
            while child.try_wait()?.is_none() {
                peak = peak_kilobytes(child.id()).unwrap_or(peak);
                std::thread::sleep(Duration::from_millis(5));
            }
            ensure!(child.wait()?.success(), "{arguments:?} failed");
            let notes = format!("at most {:.1} MB", peak as f64 * 1024e-6);
            self.row(&format!("whole command, {device}"), started.elapsed(), None, &notes);
        }
        Ok(())
    }

    fn time_on(&self, device: Device, choice: &str, arguments: &[&str]) -> Result<Duration> {
        let mut command = self.program(choice, arguments)?;
        let inputs = self.files()?;
        // Replacing a large file takes longer than writing it, and a first run replaces none.
        let afresh = || {
            let time = time(&mut command)?;
            self.files()?.difference(&inputs).try_for_each(fs::remove_file)?;
            Ok(time)
        };
        self.median(device, afresh, |&time| time)
    }

    fn files(&self) -> Result<BTreeSet<PathBuf>> {
        let entries = fs::read_dir(&self.folder)?.map(|entry| Ok(entry?.path()));
        entries.filter(|path| !path.as_ref().is_ok_and(|path| path.is_dir())).collect()
    }

    pub(super) fn program(&self, device: &str, arguments: &[&str]) -> Result<Command> {
        let mut command = gpuvision()?;
        command.args(arguments).args(["--quiet", "--device", device]);
        command.current_dir(&self.folder).stdout(Stdio::null());
        Ok(command)
    }
}

fn time(command: &mut Command) -> Result<Duration> {
    let started = Instant::now();
    ensure!(command.status()?.success(), "{command:?} failed");
    Ok(started.elapsed())
}

pub(super) fn peak_kilobytes(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}
