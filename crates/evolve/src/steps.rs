//! The steps of a search.

use bytemuck::{Pod, Zeroable};
use gpuvision_cuda::{Gpu, Result};

use crate::Task;
use crate::round::{Round, Scene, Shape};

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
