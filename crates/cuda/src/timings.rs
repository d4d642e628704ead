//! Where the time of a run went.

use std::time::{Duration, Instant};

use crate::error::Result;
use crate::event::Event;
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

impl Timings {
    /// Counts some more copying as part of the download.
    #[doc(hidden)]
    pub fn downloading<T>(&mut self, download: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let downloaded = download();
        self.download += started.elapsed();
        downloaded
    }
}

/// Times the three phases of a run. On a GPU it marks them in the stream, and waits only at the
/// end. It waits there after a failure too, so that no work outlives the input that it borrows.
pub struct Stopwatch(Marks);

enum Marks {
    Host(Vec<Instant>),
    Gpu(Gpu, Vec<Event>),
}

impl Stopwatch {
    /// Starts the upload phase of a run on this GPU, or on the CPU.
    pub fn start(gpu: Option<&Gpu>) -> Result<Self> {
        gpu.map(Gpu::take_peak_bytes);
        let marks = gpu.map_or(Marks::Host(Vec::new()), |gpu| Marks::Gpu(gpu.clone(), Vec::new()));
        let mut stopwatch = Self(marks);
        stopwatch.mark().map(|()| stopwatch)
    }

    /// Ends the upload phase.
    pub fn uploaded(&mut self) -> Result<()> {
        self.mark()
    }

    /// Ends the compute phase.
    pub fn computed(&mut self) -> Result<()> {
        self.mark()
    }

    /// Ends the download phase, and the run. Panics unless the others have been ended.
    pub fn downloaded(mut self) -> Result<Timings> {
        self.mark()?;
        let (laps, peak_device_bytes) = match &self.0 {
            Marks::Host(marks) => (marks.windows(2).map(|ends| ends[1] - ends[0]).collect(), 0),
            Marks::Gpu(gpu, marks) => {
                gpu.wait()?;
                let laps = marks.windows(2).map(|ends| ends[1].since(&ends[0]));
                (laps.collect::<Result<Vec<_>>>()?, gpu.take_peak_bytes())
            }
        };
        Ok(Timings { upload: laps[0], compute: laps[1], download: laps[2], peak_device_bytes })
    }

    fn mark(&mut self) -> Result<()> {
        match &mut self.0 {
            Marks::Host(marks) => marks.push(Instant::now()),
            Marks::Gpu(gpu, marks) => {
                let event = Event::new(gpu.card(), true)?;
                event.record(gpu)?;
                marks.push(event);
            }
        }
        Ok(())
    }
}

impl Drop for Stopwatch {
    fn drop(&mut self) {
        if let Marks::Gpu(gpu, _) = &self.0 {
            let _ = gpu.wait();
        }
    }
}
