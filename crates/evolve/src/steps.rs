//! The steps of a search.

use std::ops::ControlFlow;

use bytemuck::{Pod, Zeroable};
use gpuvision_cuda::{Gpu, Result, Stopwatch, Timings};

use crate::round::{Round, Scene, Shape};
use crate::search::Search;
use crate::{Drawing, Progress, Task};

/// A shape that gains less than one level of one pixel is left out of the result.
const LEAST_GAIN: f32 = 3.0 / (255.0 * 255.0);

/// Sums over a whole picture, in fixed point. T is the transmittance of all the shapes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Totals {
    pub(crate) error: i64,
    pub(crate) tt: i64,
    pub(crate) tr: [i64; 3],
}

/// What a device does, to each of several pictures. Each step is defined by its result, and its
/// data stays on the device.
pub(crate) trait Steps {
    /// The targets, the genomes, and each pixel's error.
    type State;

    fn gpu(&self) -> Option<&Gpu>;

    /// The targets and first genomes of one or more tasks with the same plan.
    fn upload(&self, tasks: &[&Task]) -> Result<Self::State>;

    /// Takes on a scene for each picture, and sets aside the genomes that are the best so far.
    fn stage(&self, state: &mut Self::State, scenes: &[Scene]) -> Result<()>;

    /// Draws the genomes, and notes each pixel's error for the births to come.
    fn measure(&self, state: &mut Self::State, living: u32) -> Result<Vec<Totals>>;

    /// Tabulates the window of each visit, breeds variants of its shape, and stores the fittest as
    /// the round's purpose says.
    fn breed(&self, state: &mut Self::State, round: &Round) -> Result<()>;

    /// Keeps the `survivors` that gain most among the living and the newborn of this round, in
    /// order of depth. A newborn's gain counts `favour` times.
    fn select(
        &self,
        state: &mut Self::State,
        births: &Round,
        survivors: u32,
        favour: f32,
    ) -> Result<()>;

    /// The genomes that were set aside, perhaps with other shapes after their ends.
    fn download(&self, state: Self::State) -> Result<Vec<Vec<Shape>>>;
}

/// What a search leaves, before it is rendered.
pub(crate) struct Found {
    pub(crate) drawing: Drawing,
    /// The search's own estimate of the squared error.
    pub(crate) error: f32,
    pub(crate) candidates: u64,
    pub(crate) timings: Timings,
}

pub(crate) fn run(
    steps: &impl Steps,
    tasks: &[&Task],
    progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<Vec<Found>> {
    let mut stopwatch = Stopwatch::start(steps.gpu())?;
    let mut state = steps.upload(tasks)?;
    stopwatch.uploaded()?;

    let (bests, candidates) = Search::new(steps, &mut state, tasks, progress).run()?;
    stopwatch.computed()?;

    let genomes = steps.download(state)?;
    let timings = stopwatch.downloaded()?;
    let results = tasks.iter().zip(bests).zip(genomes).map(|((task, best), mut shapes)| {
        shapes.truncate(best.living as usize);
        shapes.retain(|shape| shape.gain >= LEAST_GAIN);
        let drawing = Drawing { background: best.background, shapes, ..task.start.clone() };
        Found { drawing, error: best.error, candidates, timings }
    });
    Ok(results.collect())
}
