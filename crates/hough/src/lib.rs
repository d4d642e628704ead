//! Circles and ellipses in a picture, with no threshold to set, on a GPU or the CPU.
//!
//! This is the gradient Hough transform on a pyramid, used only to propose. Each proposal is fitted
//! to sub-pixel edges at the finest level that shows it clearly, and is accepted if long arcs of it
//! are seen and chance would not have aligned them. Ellipses and outlines that are not exact are
//! proposed by chains of edges instead. Both devices do the same arithmetic in the same order, so
//! they find the same.
//!
//! ```
//! use gpuvision_hough::{Detector, Device, Options};
//! use ndarray::Array3;
//!
//! let is_inside = |x: usize, y: usize| (x as f64 - 40.0).hypot(y as f64 - 30.0) < 20.0;
//! let picture = Array3::from_shape_fn((64, 96, 1), |(y, x, _)| u8::from(is_inside(x, y))).into();
//! let found = Detector::new(Device::Cpu)?.run(&picture, &Options::default())?;
//!
//! let [circle] = found.circles[..] else { panic!("there is one disc") };
//! assert_eq!([circle.x, circle.y, circle.radius].map(f64::round), [40.0, 30.0, 20.0]);
//! # Ok::<(), gpuvision_hough::Error>(())
//! ```

mod circle;
mod circles;
mod constants;
mod cpu;
mod edge;
mod ellipses;
mod error;
mod filter;
#[doc(hidden)]
pub mod front;
mod gpu;
mod least_squares;
mod level;
mod listing;
mod neighbours;
mod noise;
mod options;
mod outline;
mod pyramid;
mod search;
mod select;
mod siblings;
mod steps;

use gpuvision_cuda::Gpu;
use rayon::prelude::*;

pub use circle::{Circle, Polarity};
pub use error::Error;
pub use gpuvision_cuda::{Device, DeviceError, Stream, Timings, View};
pub use gpuvision_samples::{Rect, RoiError, SampleType, Samples};
pub use options::{Concentric, Options, Shape};
pub use search::Detection;

/// Finds circles on one device.
pub struct Detector {
    gpu: Option<gpu::Cuda>,
}

impl Detector {
    /// Opens the device.
    pub fn new(device: Device) -> Result<Self, Error> {
        Ok(Self { gpu: Gpu::of(device)?.map(gpu::Cuda::new) })
    }

    /// Works on a stream of the caller's.
    pub fn on_stream(stream: &Stream) -> Self {
        Self { gpu: Some(gpu::Cuda::new(stream.gpu())) }
    }

    /// Finds the circles of a picture indexed `(y, x, channel)`.
    ///
    /// An edge in any channel counts, alpha included. Lone NaNs and infinities are filled in,
    /// and there is no edge beside a patch of them.
    pub fn run(&mut self, picture: &Samples, options: &Options) -> Result<Detection, Error> {
        self.run_view(&picture.into(), options)
    }

    /// As [`Self::run`] for a picture that may lie on a GPU.
    pub fn run_view(&mut self, picture: &View, options: &Options) -> Result<Detection, Error> {
        Ok(self.run_frames(std::slice::from_ref(picture), options)?.remove(0))
    }

    /// As [`Self::run_view`] for each of many pictures. On a GPU, neighbours of one type and shape
    /// share their launches, and so their timings.
    pub fn run_frames(
        &mut self,
        pictures: &[View],
        options: &Options,
    ) -> Result<Vec<Detection>, Error> {
        let groups: Result<Vec<_>, _> = match &self.gpu {
            Some(gpu) => View::groups(pictures, gpu::GROUP_SAMPLES)
                .map(|it| search::run(gpu, it, options))
                .collect(),
            None => {
                pictures.par_chunks(1).map(|alone| search::run(&cpu::Cpu, alone, options)).collect()
            }
        };
        Ok(groups?.into_iter().flatten().collect())
    }
}
