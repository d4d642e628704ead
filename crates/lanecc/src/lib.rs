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
mod export;
mod foreground;
#[doc(hidden)]
pub mod front;
mod gpu;
mod homography;
mod lanes;
mod options;
mod run;
mod size;
mod steps;

pub use body::{Bodies, Body};
pub use component::{Component, Ellipse};
pub use foreground::{Foreground, Value};
use gpuvision_cuda::Gpu;
pub use gpuvision_cuda::{Device, DeviceArray, DeviceError, Stream, Timings, View};
pub use gpuvision_regions::Connectivity as VolumeConnectivity;
pub use gpuvision_samples::{Rect, RoiError, SampleType, Samples};
pub use homography::Homography;
pub use lanes::{Lane, LaneError, LaneOptions, Position, Road};
use ndarray::{Array2, Axis};
pub use options::{Connectivity, Options};
use rayon::prelude::*;
pub use run::{Outlines, Run};

/// The components of one mask.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Labeling<Labels = Array2<u32>> {
    /// The number of components.
    pub count: u32,
    /// The component with label `n` is at index `n - 1`.
    pub components: Vec<Component>,
    /// Each pixel's label, 0 for the background, indexed `(y, x)`, if [`Options::labels`] is set.
    pub labels: Option<Labels>,
    /// The share of the labelled pixels that are foreground, before any component is dropped.
    pub foreground_share: f64,
    /// Where the time went.
    pub timings: Timings,
    /// Private, since outlines and lanes rely on their order and their labels.
    runs: Option<Vec<Run>>,
    /// The whole mask's width and height.
    size: [u32; 2],
    /// The part of it that was labelled.
    roi: Rect,
    /// With runs by value: for each component, a number that is equal for equal values.
    classes: Option<Vec<u32>>,
}

impl Labeling<DeviceArray<u32>> {
    /// The same with the label image on the host.
    pub fn download(self) -> Result<Labeling, DeviceError> {
        let Self {
            count,
            components,
            labels,
            foreground_share,
            mut timings,
            runs,
            size,
            roi,
            classes,
        } = self;
        let labels = timings.downloading(|| labels.map(DeviceArray::download).transpose())?;
        let labels = labels.map(|labels| labels.remove_axis(Axis(2)));
        Ok(Labeling {
            count,
            components,
            labels,
            foreground_share,
            timings,
            runs,
            size,
            roi,
            classes,
        })
    }
}

impl<Labels> Labeling<Labels> {
    /// The components' pixels in raster order, if [`Options::runs`] was set.
    pub fn runs(&self) -> Option<&[Run]> {
        self.runs.as_deref()
    }

    /// The components' outlines, if [`Options::runs`] was set.
    pub fn outlines(&self) -> Option<Outlines> {
        self.runs().map(Outlines::new)
    }
}

/// Why a mask could not be labelled.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The mask's shape `(height, width, channels)` is not supported.
    #[error("a mask has 1 to 4 channels and 1 to 2^32 - 1 pixels, and this one's shape is {0:?}")]
    Shape((usize, usize, usize)),
    /// [`Options::roi`] is empty or not wholly inside the mask.
    #[error(transparent)]
    Roi(#[from] RoiError),
    /// A [`Value::Colour`] was given for a mask that has one value a pixel.
    #[error("this mask stores one number a pixel, a grey or a palette index, and no R,G,B")]
    NoColours,
    /// The volume has no voxels or too many, or an option is for pictures only.
    #[error("{0}")]
    Volume(&'static str),
    /// The GPU failed.
    #[error("the GPU could not be used")]
    Device(#[from] DeviceError),
}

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
