//! Where the time of a run went.

use std::time::{Duration, Instant};

use crate::error::Result;
use crate::gpu::Gpu;

/// Where the time of one run went. On the CPU next to nothing is uploaded or downloaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timings {
    /// Copying the input to the device.
    pub upload: Duration,
    /// From the input on the device to the result on the device.
    pub compute: Duration,
    /// Copying the result back.
    pub download: Duration,
    /// The most GPU memory that the run held at once, in bytes; 0 on the CPU.
    pub peak_device_bytes: usize,
}

/// Times the three phases of a run, waiting for the GPU at the end of each.
pub struct Stopwatch {
    gpu: Option<Gpu>,
    lap_start: Instant,
    timings: Timings,
}

impl Stopwatch {
    /// Starts the upload phase of a run on this GPU, or on the CPU.
    pub fn start(gpu: Option<&Gpu>) -> Self {
        gpu.map(Gpu::take_peak_bytes);
        Self { gpu: gpu.cloned(), lap_start: Instant::now(), timings: Timings::default() }
    }

    /// Ends the upload phase.
    pub fn uploaded(&mut self) -> Result<()> {
        self.lap().map(|lap| self.timings.upload = lap)
    }

    /// Ends the compute phase.
    pub fn computed(&mut self) -> Result<()> {
        self.lap().map(|lap| self.timings.compute = lap)
    }

    /// Ends the download phase, and the run.
    pub fn downloaded(mut self) -> Result<Timings> {
        let peak_device_bytes = self.gpu.as_ref().map_or(0, Gpu::take_peak_bytes);
        Ok(Timings { download: self.lap()?, peak_device_bytes, ..self.timings })
    }

    fn lap(&mut self) -> Result<Duration> {
        self.gpu.as_ref().map_or(Ok(()), Gpu::wait)?;
        let now = Instant::now();
        Ok(now - std::mem::replace(&mut self.lap_start, now))
    }
}
