//! Estimates of a job's time and memory, from which its device is chosen.

use std::iter::Sum;

/// What the driver's calls for the smallest input take. They do not overlap.
const CALLS_SECONDS: f64 = 3e-4;

/// Roughly what the work on one input takes.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// On one CPU core.
    pub core_seconds: f64,
    /// How many times faster than one core any number of them are.
    pub most_cores: usize,
    /// On a GPU that is open, with the copies there and back.
    pub gpu_seconds: f64,
    /// Its memory.
    pub needs: Needs,
}

impl Cost {
    /// The time of work on a GPU that takes `work` there, and `bytes` of copies.
    pub fn on_gpu(work: f64, bytes: u64) -> f64 {
        const COPIED_A_SECOND: f64 = 20e9;
        CALLS_SECONDS + work + bytes as f64 / COPIED_A_SECOND
    }

    /// That of each of several inputs that share their launches, with the memory of them all.
    /// Panics if there are none.
    pub fn together(mut each: impl ExactSizeIterator<Item = Self>) -> Self {
        let saved = CALLS_SECONDS * (1.0 - 1.0 / each.len() as f64);
        let first = each.next().expect("there is an input");
        let needs = each.map(|cost| cost.needs).chain([first.needs]).sum();
        Self { gpu_seconds: (first.gpu_seconds - saved).max(0.0), needs, ..first }
    }
}

/// Roughly the bytes that one input's work takes, beside the input itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    /// When the CPU works.
    pub on_cpu: u64,
    /// In a GPU's own memory.
    pub on_gpu: u64,
    /// In the machine's memory, while a GPU works.
    pub beside_gpu: u64,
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
