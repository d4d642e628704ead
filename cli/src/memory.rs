//! Refuses a job that the machine's memory cannot hold, before the kernel kills it.

use std::iter::Sum;

use anyhow::{Result, ensure};
use gpuvision_cuda::Device;

use crate::free_memory;

pub(crate) const ADVICE: &str = "crop or split the input, or use a larger machine";

/// A smaller job is not worth asking the system about.
const SMALL_BYTES: u64 = 64 << 20;
const LARGE_BYTES: u64 = 256 << 20;

/// Roughly the bytes that one input's work takes, beside the input itself.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    pub(crate) on_cpu: u64,
    pub(crate) on_gpu: u64,
    /// In the machine's own memory, while a GPU works.
    pub(crate) beside_gpu: u64,
}

impl Sum for Needs {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            on_cpu: a.on_cpu + b.on_cpu,
            on_gpu: a.on_gpu + b.on_gpu,
            beside_gpu: a.beside_gpu + b.beside_gpu,
        })
    }
}

impl Needs {
    /// Whether there may not be room for every core to do such a job at once.
    pub(crate) fn are_large(&self) -> bool {
        self.on_cpu.max(self.on_gpu) > LARGE_BYTES
    }

    pub(crate) fn check(&self, device: Device) -> Result<()> {
        let needed = if device == Device::Cpu { self.on_cpu } else { self.beside_gpu };
        if needed > SMALL_BYTES {
            let available = free_memory::bytes();
            let (needs, has) = (amount(needed), amount(available));
            ensure!(
                needed <= available,
                "this needs about {needs} of memory and {has} is free; {ADVICE}"
            );
        }
        Ok(())
    }

    /// As [`Self::check`], before the device is chosen.
    pub(crate) fn check_least(&self) -> Result<()> {
        Self { on_cpu: self.on_cpu.min(self.beside_gpu), ..*self }.check(Device::Cpu)
    }

    /// What to say when the GPU has run out.
    pub(crate) fn gpu_advice(&self) -> String {
        let needs = if self.on_gpu > 0 {
            format!("this needs about {} on the GPU; ", amount(self.on_gpu))
        } else {
            String::new()
        };
        format!("{needs}use --device cpu or a smaller input")
    }
}

fn amount(bytes: u64) -> String {
    if bytes < 10_000_000_000 {
        format!("{} MB", bytes / 1_000_000)
    } else {
        format!("{} GB", bytes / 1_000_000_000)
    }
}
