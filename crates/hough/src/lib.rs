//! Circles in a picture, with no threshold to set, on a GPU or the CPU.
//!
//! This is the gradient Hough transform on a pyramid, used only to propose. Each proposal is fitted
//! to sub-pixel edges at the finest level that shows it clearly, and is accepted if long arcs of it
//! are seen and chance would not have aligned them. Both devices do the same arithmetic in the same
//! order, so they find the same circles.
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
mod cpu;
mod dead_pixels;
mod gpu;
mod noise;
mod outline;
mod pyramid;
mod select;
mod siblings;
mod steps;

pub use circle::{Circle, Polarity};
pub use gpuvision_cuda::{Device, DeviceError, Timings};
pub use gpuvision_samples::{Region, RegionError, Samples};

/// Which of the circles around one centre to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Concentric {
    /// Every one.
    #[default]
    All,
    /// The one with the highest score.
    Best,
    /// The largest.
    Outer,
    /// The smallest.
    Inner,
}

/// Which circles to return. Lengths are in pixels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The least radius: 3 by default, which is also about the least that can be found.
    pub min_radius: f64,
    /// The greatest radius; by default half the longer side.
    pub max_radius: Option<f64>,
    /// Keep circles of this polarity only.
    pub polarity: Option<Polarity>,
    /// The least [`Circle::score`].
    pub min_score: f64,
    /// The least [`Circle::coverage`]. By default it depends on the size and quality of the arcs.
    /// Under a quarter is never found.
    pub min_coverage: Option<f64>,
    /// Keep only the best of circles whose centres are nearer than this.
    pub min_distance: f64,
    /// Which of the circles around one centre to keep.
    pub concentric: Concentric,
    /// Keep only this many of the best.
    pub max_circles: Option<usize>,
    /// Search this rectangle only. Coordinates stay those of the whole picture.
    pub region: Option<Region>,
    /// The least slope of an edge, in sample values a pixel. By default the noise sets it.
    pub edge_threshold: Option<f64>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            min_radius: 3.0,
            max_radius: None,
            polarity: None,
            min_score: 0.0,
            min_coverage: None,
            min_distance: 0.0,
            concentric: Concentric::All,
            max_circles: None,
            region: None,
            edge_threshold: None,
        }
    }
}

impl Options {
    /// Refuses what is wrong whatever the picture. [`Detector::run`] does this too.
    pub fn check(&self) -> Result<(), Error> {
        let require = |holds: bool, rule| if holds { Ok(()) } else { Err(Error::Options(rule)) };
        let is_share = |share| (0.0..=1.0).contains(&share);
        require(self.min_radius >= 0.0, "the least radius must be 0 or more")?;
        require(
            self.max_radius.is_none_or(|radius| radius >= self.min_radius),
            "the greatest radius must not be under the least",
        )?;
        require(is_share(self.min_score), "the least score must be from 0 to 1")?;
        require(self.min_coverage.is_none_or(is_share), "the least coverage must be from 0 to 1")?;
        require(self.min_distance >= 0.0, "the least distance must be 0 or more")?;
        require(
            self.edge_threshold.is_none_or(|slope| slope > 0.0),
            "the edge threshold must be over 0",
        )
    }
}

/// The circles of one picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Detection {
    /// The circles, by falling score.
    pub circles: Vec<Circle>,
    /// Where the time went. Computing ends with the circles on the host.
    pub timings: Timings,
}

/// Why a picture could not be searched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option breaks this rule.
    #[error("{0}")]
    Options(&'static str),
    /// The picture's shape `(height, width, channels)` is not supported.
    #[error(
        "a picture has 1 to 4 channels, 1 to 2^32 - 1 pixels and sides of at most 2^22, \
         and this one's shape is {0:?}"
    )]
    Shape((usize, usize, usize)),
    /// [`Options::region`] is empty or not wholly inside the picture.
    #[error(transparent)]
    Region(#[from] RegionError),
    /// The GPU failed.
    #[error("the GPU could not be used")]
    Device(#[from] DeviceError),
}

/// Finds circles on one device. It holds the loaded kernels, so keep it for a batch.
pub struct Detector {
    gpu: Option<gpu::Cuda>,
}

impl Detector {
    /// Opens the device.
    pub fn new(device: Device) -> Result<Self, Error> {
        Ok(Self { gpu: device.gpu_index().map(gpu::Cuda::open).transpose()? })
    }

    /// Finds the circles of a picture indexed `(y, x, channel)`.
    ///
    /// An edge in any channel counts, alpha included. Lone NaNs and infinities are filled in,
    /// and there is no edge beside a patch of them.
    pub fn run(&mut self, picture: &Samples, options: &Options) -> Result<Detection, Error> {
        match &self.gpu {
            Some(gpu) => steps::run(gpu, picture, options),
            None => steps::run(&cpu::Cpu, picture, options),
        }
    }
}
