//! Redraws a picture with translucent polygons, on a GPU or the CPU.
//!
//! The genome is the ordered list of shapes. In each generation new shapes are bred where the error
//! is high and compete with the weakest for a place; then every shape is visited, and a population
//! of its variants is bred by mutation, crossover, tournament selection and elitism, at its
//! own depth and now and then at another.
//!
//! No variant is drawn: row prefix sums of nine moments give its best colour, its best opacity and
//! its worth from a few look-ups along its outline. The sums are integers and the random numbers
//! counter-based, so a seed gives the same shapes on any device and any number of threads.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use gpuvision_evolve::{Device, Evolver, Options};
//! use ndarray::Array3;
//!
//! let wedge = Array3::from_shape_fn((32, 32, 1), |(y, x, _)| if x > y { 200_u8 } else { 50 });
//! let mut options = Options::default();
//! options.shapes = 3;
//! let go_on = |_| ControlFlow::Continue(());
//! let found = Evolver::new(Device::Cpu)?.run(&wedge.into(), 255.0, &options, go_on)?;
//! assert!(found.rmse < 15.0);
//!
//! let mut svg = Vec::new();
//! found.drawing.write_svg(&mut svg)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cpu;
mod export;
mod gpu;
mod outline;
mod price;
mod random;
mod round;
mod steps;
mod target;
mod variation;

use std::ops::{ControlFlow, RangeInclusive};

pub use export::Drawing;
pub use gpuvision_cuda::{Device, DeviceError, Timings};
use gpuvision_samples::MAX_POINTS;
pub use gpuvision_samples::Samples;

use crate::target::Target;

/// What the picture is drawn with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShapeKind {
    /// Three to six corners, with sides that do not cross.
    #[default]
    Polygon,
    /// Three corners.
    Triangle,
}

/// Presets of [`Options::generations`] and [`Options::population`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// For previews and placeholders.
    Fast,
    /// Within a few percent of the least error.
    #[default]
    Default,
    /// For a picture to keep.
    Max,
}

/// What to draw, and how hard to search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The most shapes to use, within [`Options::SHAPES`].
    pub shapes: u32,
    /// What they are.
    pub kind: ShapeKind,
    /// How many times each shape is visited, within [`Options::GENERATIONS`].
    pub generations: u32,
    /// How many variants of a shape are bred at a time, within [`Options::POPULATION`].
    pub population: u32,
    /// The longer side at which the search works, within [`Options::SIZE`]. Nothing is enlarged.
    pub size: u32,
    /// Decides every random choice.
    pub seed: u64,
}

impl Options {
    /// The limits of [`Options::shapes`].
    pub const SHAPES: RangeInclusive<u32> = 1..=20_000;
    /// The limits of [`Options::generations`].
    pub const GENERATIONS: RangeInclusive<u32> = 1..=1_000_000;
    /// The limits of [`Options::population`].
    pub const POPULATION: RangeInclusive<u32> = 1..=128;
    /// The limits of [`Options::size`].
    pub const SIZE: RangeInclusive<u32> = 1..=2048;

    /// 200 polygons at a size of 256, with this effort.
    pub fn with_effort(effort: Effort) -> Self {
        let (generations, population) = match effort {
            Effort::Fast => (8, 16),
            Effort::Default => (72, 32),
            Effort::Max => (1000, 32),
        };
        Self {
            shapes: 200,
            kind: ShapeKind::default(),
            generations,
            population,
            size: 256,
            seed: 0,
        }
    }

    fn check(&self) -> Result<(), Error> {
        let counts = [
            ("shapes", self.shapes, Self::SHAPES),
            ("generations", self.generations, Self::GENERATIONS),
            ("population", self.population, Self::POPULATION),
            ("size", self.size, Self::SIZE),
        ];
        let outside = counts.into_iter().find(|(_, value, limits)| !limits.contains(value));
        outside.map_or(Ok(()), |(name, _, limits)| Err(Error::Option { name, limits }))
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::with_effort(Effort::default())
    }
}

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The generations done.
    pub generation: u32,
    /// The search's own estimate of the least [`Evolution::rmse`] so far.
    pub rmse: f64,
}

/// The result of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evolution {
    /// The best picture that the search came upon.
    pub drawing: Drawing,
    /// Its root mean square error as rendered at the working size, in premultiplied RGB of 0 to
    /// 255.
    pub rmse: f64,
    /// How many outlines were bred.
    pub candidates: u64,
    /// Where the time went.
    pub timings: Timings,
}

/// Why a picture could not be redrawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The picture's shape `(height, width, channels)` is not supported.
    #[error(
        "a picture has 1 to 4 channels and 1 to 2^32 - 1 pixels, and this one's shape is {0:?}"
    )]
    Shape((usize, usize, usize)),
    /// The value of white is not a positive number.
    #[error("the value of white must be a positive number, not {0}")]
    White(f64),
    /// An option is outside its limits.
    #[error("{name} must be from {} to {}", limits.start(), limits.end())]
    Option {
        /// The field of [`Options`].
        name: &'static str,
        /// What it may be.
        limits: RangeInclusive<u32>,
    },
    /// The GPU failed.
    #[error("the GPU could not be used")]
    Device(#[from] DeviceError),
}

/// Redraws pictures on one device. It holds the loaded kernels, so keep it for a batch.
pub struct Evolver {
    gpu: Option<gpu::Cuda>,
}

impl Evolver {
    /// Opens the device.
    pub fn new(device: Device) -> Result<Self, Error> {
        Ok(Self { gpu: device.gpu_index().map(gpu::Cuda::open).transpose()? })
    }

    /// Redraws a picture indexed `(y, x, channel)`: grey or RGB from 0 to `white`, with or without
    /// alpha. Values outside that range are clamped, and NaN is 0.
    ///
    /// `progress` is called after each generation. If it breaks, the best picture so far is
    /// returned.
    pub fn run(
        &mut self,
        picture: &Samples,
        white: f64,
        options: &Options,
        progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Evolution, Error> {
        let (height, width, channels) = picture.dim();
        if !(1..=4).contains(&channels)
            || !(1..=MAX_POINTS).contains(&(height as u64 * width as u64))
        {
            return Err(Error::Shape(picture.dim()));
        }
        if !(white.is_finite() && white > 0.0) {
            return Err(Error::White(white));
        }
        options.check()?;
        let target = Target::new(picture, white, options.size);
        // More shapes than pixels would all lie on each other, at a quadratic cost and for no gain.
        let options =
            &Options { shapes: options.shapes.min(target.pixels.len() as u32), ..*options };
        Ok(match &self.gpu {
            Some(gpu) => steps::run(gpu, target, options, progress)?,
            None => steps::run(&cpu::Cpu, target, options, progress)?,
        })
    }
}
