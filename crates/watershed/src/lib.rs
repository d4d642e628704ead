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
mod cpu;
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
mod steps;

use std::ops::ControlFlow;

pub use auto::{Auto, Choices};
use gpuvision_cuda::Gpu;
pub use gpuvision_cuda::{Device, DeviceArray, DeviceError, Stream, Timings, View};
use gpuvision_interface::Mistake;
pub use gpuvision_regions::Connectivity;
pub use gpuvision_samples::{SampleType, Samples};
use ndarray::Array3;
pub use options::{Minima, Options, Relief, Threshold, Volume};
pub use region::Measurements;

/// The regions of one volume.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Segmentation<Labels = Array3<u32>> {
    /// Each voxel's label, indexed `(z, y, x)`: 0 for none, else its marker's or 1 to
    /// [`Self::regions`].
    pub labels: Labels,
    /// The number of regions.
    pub regions: u32,
    /// The highest label.
    pub greatest_label: u32,
    /// The number of minima or marker labels that were flooded from, before the clean-up.
    pub sources: u32,
    /// Each region by rising label, if [`Options::measure`] is set.
    pub measurements: Option<Vec<Measurements>>,
    /// The threshold that made the foreground, if one did.
    pub threshold: Option<f64>,
    /// What [`Options::auto`] chose, if it is set.
    pub choices: Option<Choices>,
    /// Where the time went.
    pub timings: Timings,
}

impl Segmentation<DeviceArray<u32>> {
    /// The same with the labels on the host.
    pub fn download(self) -> Result<Segmentation, DeviceError> {
        let Self {
            labels,
            regions,
            greatest_label,
            sources,
            measurements,
            threshold,
            choices,
            mut timings,
        } = self;
        let labels = timings.downloading(|| labels.download())?;
        Ok(Segmentation {
            labels,
            regions,
            greatest_label,
            sources,
            measurements,
            threshold,
            choices,
            timings,
        })
    }
}

/// How far a run is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The stages that are done.
    pub done: u64,
    /// The number of stages.
    pub total: u64,
    /// The stage that starts now, in a word or two.
    pub stage: &'static str,
}

/// Why a volume could not be segmented.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The volume or an option is out of range.
    #[error("{0}")]
    Invalid(String),
    /// [`Volume::mask`] does not suit the volume.
    #[error("{0}")]
    Mask(String),
    /// [`Volume::markers`] does not suit the volume, or holds something that is no label.
    #[error("{0}")]
    Markers(String),
    /// The progress callback asked to stop.
    #[error("the run was stopped")]
    Stopped,
    /// The GPU failed.
    #[error("the GPU could not be used")]
    Device(#[from] DeviceError),
}

impl From<Mistake> for Error {
    fn from(Mistake(rule): Mistake) -> Self {
        Self::Invalid(rule)
    }
}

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
