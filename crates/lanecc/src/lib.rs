//! Connected components of a picture or a volume, with their measurements, on a GPU or the CPU.
//!
//! Both devices join horizontal runs of foreground pixels in a union-find, and sum each run's
//! moments in integers, so they agree exactly. Labels count from 1 in the raster order of each
//! component's first pixel, as those of `scipy.ndimage.label` do.
//! [`Labeling::lanes`] links the components of a road's mask into lane lines.
//!
//! ```
//! use gpuvision_lanecc::{Device, Labeler, Options};
//! use ndarray::{Axis, array};
//!
//! let mask = array![[1_u8, 1, 0, 0], [0, 1, 0, 9]].insert_axis(Axis(2)).into();
//! let found = Labeler::new(Device::Cpu)?.run(&mask, &Options::default())?;
//!
//! let areas: Vec<u32> = found.components.iter().map(|component| component.area()).collect();
//! assert_eq!(areas, [3, 1]);
//! # Ok::<(), gpuvision_lanecc::Error>(())
//! ```

mod body;
mod component;
mod cpu;
mod error;
mod export;
mod foreground;
#[doc(hidden)]
pub mod front;
mod gpu;
mod homography;
mod labeling;
mod lanes;
mod options;
mod run;
mod size;
mod steps;

use gpuvision_cuda::Gpu;
use rayon::prelude::*;

pub use body::{Bodies, Body};
pub use component::{Component, Ellipse};
pub use error::Error;
pub use gpuvision_cuda::{Device, DeviceArray, DeviceError, Stream, Timings, View};
pub use gpuvision_regions::Connectivity as VolumeConnectivity;
pub use gpuvision_samples::{Rect, RoiError, SampleType, Samples};
pub use homography::Homography;
pub use labeling::Labeling;
pub use lanes::{Lane, LaneError, LaneOptions, Position, Road};
pub use options::{Connectivity, Foreground, Options, Value};
pub use run::{Outlines, Run};

/// Labels masks on one device.
pub struct Labeler {
    gpu: Option<gpu::Cuda>,
}

impl Labeler {
    /// Opens the device.
    pub fn new(device: Device) -> Result<Self, Error> {
        Ok(Self { gpu: Gpu::of(device)?.map(gpu::Cuda::new) })
    }

    /// Works on a stream of the caller's.
    pub fn on_stream(stream: &Stream) -> Self {
        Self { gpu: Some(gpu::Cuda::new(stream.gpu())) }
    }

    /// Finds the components of a mask indexed `(y, x, channel)`.
    /// The last of two or four channels is alpha.
    pub fn run(&mut self, mask: &Samples, options: &Options) -> Result<Labeling, Error> {
        Ok(self.run_view(&mask.into(), options)?.download()?)
    }

    /// As [`Self::run`] for a mask that may lie on a GPU. The label image stays on this device, with
    /// a third axis of length 1.
    pub fn run_view(
        &mut self,
        mask: &View,
        options: &Options,
    ) -> Result<Labeling<DeviceArray<u32>>, Error> {
        Ok(self.run_frames(std::slice::from_ref(mask), options)?.remove(0))
    }

    /// As [`Self::run_view`] for each of many masks. On a GPU, neighbours of one type and shape share
    /// their launches, and so their timings.
    pub fn run_frames(
        &mut self,
        masks: &[View],
        options: &Options,
    ) -> Result<Vec<Labeling<DeviceArray<u32>>>, Error> {
        let groups: Result<Vec<_>, _> = match &self.gpu {
            Some(gpu) => View::groups(masks, front::GROUP_SAMPLES)
                .map(|it| steps::run(gpu, it, options))
                .collect(),
            None => {
                masks.par_chunks(1).map(|alone| steps::run(&cpu::Cpu, alone, options)).collect()
            }
        };
        Ok(groups?.into_iter().flatten().collect())
    }

    /// Finds the components of a volume indexed `(z, y, x)`. The labels stay on this device.
    pub fn run_volume(&mut self, volume: &View, options: &Options) -> Result<Bodies, Error> {
        match &self.gpu {
            Some(gpu) => steps::run_volume(gpu, volume, options),
            None => steps::run_volume(&cpu::Cpu, volume, options),
        }
    }
}
