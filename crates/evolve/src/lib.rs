//! Redraws a picture with translucent shapes, on a GPU or the CPU.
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
//! use gpuvision_evolve::{Device, Evolver, Look, Options, Task};
//! use ndarray::Array3;
//!
//! let wedge = Array3::from_shape_fn((32, 32, 1), |(y, x, _)| if x > y { 200_u8 } else { 50 });
//! let mut options = Options::default();
//! options.shapes = 3;
//! let task = Task::new(&wedge.into(), 255.0, &options)?;
//! let found = Evolver::new(Device::Cpu)?.run(&task)?;
//! assert!(found.rmse < 15.0);
//!
//! let mut svg = Vec::new();
//! found.drawing.write_svg(&mut svg, Look::default())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cpu;
mod drawing;
mod error;
mod figure;
mod film;
#[doc(hidden)]
pub mod front;
mod gpu;
mod options;
mod outline;
mod price;
mod random;
mod recipe;
mod round;
mod search;
mod steps;
mod stroke;
mod target;
mod task;
mod variation;

use std::io::{self, Write};
use std::ops::ControlFlow;

use gpuvision_cuda::Gpu;
use rayon::prelude::*;

pub use drawing::{Drawing, JsonError, Look};
pub use error::Error;
pub use film::Film;
pub use gpuvision_cuda::{Device, DeviceError, Stream, Timings, View};
pub use gpuvision_samples::{SampleType, Samples};
pub use options::{Effort, Options};
pub use recipe::{Background, ShapeKind};
pub use search::Progress;
pub use task::Task;

use crate::search::Found;
use crate::target::Target;

/// The result of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evolution {
    /// The best picture that the search came upon.
    pub drawing: Drawing,
    /// Its root mean square error as rendered at the working size, in premultiplied RGB of 0 to
    /// 255.
    pub rmse: f64,
    /// The same of its alpha, which is 0 on an opaque background.
    pub alpha_rmse: f64,
    /// How many outlines were bred.
    pub candidates: u64,
    /// Where the time went, for all the pictures that were searched together.
    pub timings: Timings,
    target: Target,
}

impl Evolution {
    fn of_all(tasks: &[&Task], found: Vec<Found>) -> Vec<Self> {
        let measured = |(task, Found { drawing, candidates, timings, .. }): (&&Task, _)| {
            let ([rmse, alpha_rmse], target) = (drawing.errors(&task.target), task.target.clone());
            Self { drawing, rmse, alpha_rmse, candidates, timings, target }
        };
        tasks.par_iter().zip(found).map(measured).collect()
    }

    /// Writes a PNG of the input and the drawing side by side, at the working size.
    pub fn write_preview(&self, out: impl Write) -> io::Result<()> {
        self.drawing.write_beside(out, &self.target)
    }
}

/// Redraws pictures on one device.
pub struct Evolver {
    gpu: Option<gpu::Cuda>,
}

impl Evolver {
    /// Opens the device.
    pub fn new(device: Device) -> Result<Self, Error> {
        Ok(Self { gpu: Gpu::of(device)?.map(gpu::Cuda::new) })
    }

    /// Works on a stream of the caller's.
    pub fn on_stream(stream: &Stream) -> Self {
        Self { gpu: Some(gpu::Cuda::new(stream.gpu())) }
    }

    /// Redraws a picture.
    pub fn run(&mut self, task: &Task) -> Result<Evolution, Error> {
        self.run_with_progress(task, |_| ControlFlow::Continue(()))
    }

    /// As [`Self::run`], and calls `progress` after each generation and now and then within a long
    /// one. If that stops the run, the result is the best so far.
    pub fn run_with_progress(
        &mut self,
        task: &Task,
        progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Evolution, Error> {
        Ok(self.run_all(&[task], progress)?.remove(0))
    }

    /// As [`Self::run_with_progress`] for each task. Neighbours with the same options are searched
    /// together, which is many times faster on a GPU, since one small picture leaves most of it idle.
    pub fn run_all(
        &mut self,
        tasks: &[&Task],
        mut progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Vec<Evolution>, Error> {
        // A stop holds for the tasks that are searched later too.
        let mut flow = ControlFlow::Continue(());
        let mut progress = |so_far| {
            flow = if flow.is_break() { flow } else { progress(so_far) };
            flow
        };
        let (mut found, mut left) = (Vec::with_capacity(tasks.len()), tasks);
        while let Some(first) = left.first() {
            let mut room = usize::MAX;
            let alike = left.iter().enumerate().take_while(|&(before, task)| {
                room = room.min(task.max_together());
                task.plan == first.plan && before < room
            });
            let together;
            (together, left) = left.split_at(alike.count());
            found.extend(self.search(together, &mut progress)?);
        }
        Ok(Evolution::of_all(tasks, found))
    }

    /// Redraws the next frames of a film, each from the shapes of the one before. All must have the
    /// same options. If `progress` stops a frame, the film goes on from its best so far; after an
    /// error it is as it was.
    pub fn run_film(
        &mut self,
        film: &mut Film,
        frames: &[&Task],
        mut progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Vec<Evolution>, Error> {
        let mut advanced = film.clone();
        let mut search = |task: &Task| Ok(self.search(&[task], &mut progress)?.remove(0));
        let found = frames.iter().map(|frame| advanced.advance(frame, &mut search));
        let found = found.collect::<Result<_, Error>>()?;
        *film = advanced;
        Ok(Evolution::of_all(frames, found))
    }

    fn search(
        &self,
        tasks: &[&Task],
        progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Vec<Found>, DeviceError> {
        match &self.gpu {
            Some(gpu) => search::run(gpu, tasks, progress),
            None => search::run(&cpu::Cpu, tasks, progress),
        }
    }
}
