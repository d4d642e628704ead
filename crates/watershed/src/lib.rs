//! Watershed segmentation of volumes and pictures, on a GPU or the CPU.
//!
//! One run goes from raw values to labelled, measured regions: smoothing, a foreground, a relief,
//! markers, the flood and a clean-up. The flood's labels are those of ITK's morphological
//! watershed, voxel for voxel, on plateaus too; docs/watershed.md defines them.
//!
//! ```
//! use gpuvision_watershed::{Device, Options, Segmenter, Volume};
//! use ndarray::array;
//!
//! let samples = array![[[1_u8, 2, 5, 3, 0]]].into();
//! let mut segmenter = Segmenter::new(Device::Cpu)?;
//! let found = segmenter.run(&Volume::new(&samples), &Options::default())?;
//!
//! assert_eq!(found.labels, array![[[1, 1, 1, 2, 2]]]);
//! # Ok::<(), gpuvision_watershed::Error>(())
//! ```

mod auto;
mod chain;
mod choices;
mod cpu;
mod error;
#[doc(hidden)]
pub mod front;
mod gaussian;
mod gpu;
mod keys;
mod options;
mod otsu;
#[doc(hidden)]
pub mod parts;
mod region;
mod segmentation;
mod steps;

use std::ops::ControlFlow;

use gpuvision_cuda::Gpu;

pub use choices::Choices;
pub use error::Error;
pub use gpuvision_cuda::{Device, DeviceArray, DeviceError, Stream, Timings, View};
pub use gpuvision_regions::Connectivity;
pub use gpuvision_samples::{SampleType, Samples};
pub use options::{Auto, Minima, Options, Relief, Threshold, Volume};
pub use region::Measurements;
pub use segmentation::{Progress, Segmentation};

/// Segments volumes on one device.
pub struct Segmenter {
    gpu: Option<gpu::Cuda>,
}

impl Segmenter {
    /// Opens the device.
    pub fn new(device: Device) -> Result<Self, Error> {
        Ok(Self { gpu: Gpu::of(device)?.map(gpu::Cuda::new) })
    }

    /// Works on a stream of the caller's.
    pub fn on_stream(stream: &Stream) -> Self {
        Self { gpu: Some(gpu::Cuda::new(stream.gpu())) }
    }

    /// Segments a volume.
    pub fn run(&mut self, volume: &Volume, options: &Options) -> Result<Segmentation, Error> {
        self.run_with_progress(volume, options, |_| ControlFlow::Continue(()))
    }

    /// As [`Self::run`], and calls `progress` before each stage. It may stop the run.
    pub fn run_with_progress(
        &mut self,
        volume: &Volume,
        options: &Options,
        progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Segmentation, Error> {
        let &Volume { samples, slope, intercept, spacing, mask, markers } = volume;
        let (samples, [mask, markers]) =
            (&samples.into(), [mask, markers].map(|it| it.map(View::from)));
        let (mask, markers) = (mask.as_ref(), markers.as_ref());
        let volume = Volume { samples, slope, intercept, spacing, mask, markers };
        Ok(self.run_view(&volume, options, progress)?.download()?)
    }

    /// As [`Self::run_with_progress`] for arrays that may lie on a GPU. The labels stay on this device.
    pub fn run_view(
        &mut self,
        volume: &Volume<View>,
        options: &Options,
        mut progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Segmentation<DeviceArray<u32>>, Error> {
        match &self.gpu {
            Some(gpu) => chain::run(gpu, volume, options, &mut progress),
            None => chain::run(&cpu::Cpu, volume, options, &mut progress),
        }
    }
}
