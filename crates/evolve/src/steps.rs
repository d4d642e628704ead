//! The steps of a search, and their order.

use std::ops::ControlFlow;

use bytemuck::{Pod, Zeroable};
use gpuvision_cuda::{Gpu, Result, Stopwatch};

use crate::price::{FIXED_ONE, Paint};
use crate::random::Random;
use crate::round::{Round, Scene, Shape};
use crate::target::Target;
use crate::{Drawing, Evolution, Options, Progress, ShapeKind};

/// Shapes visited at once do not see each other's changes, so a round takes only this share of them.
const ROUNDS_A_GENERATION: u32 = 16;
/// The most visits of a round, and the most pixels that their tables may cover together.
const MAX_VISITS: u32 = 64;
const MAX_TABLE_PIXELS: u32 = 1 << 25;
const BROODS_A_VISIT: u32 = 8;
const BROODS_A_BIRTH: u32 = 20;
/// A shape that gains less than one level of one pixel is left out of the result.
const LEAST_GAIN: f32 = 3.0 / (255.0 * 255.0);

/// Sums over the whole picture, in fixed point. T is the transmittance of all the shapes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Totals {
    pub(crate) error: i64,
    pub(crate) tt: i64,
    pub(crate) tr: [i64; 3],
}

/// What a device does. Each step is defined by its result, and its data stays on the device.
pub(crate) trait Steps {
    /// The target, the genome, and each pixel's error.
    type State;

    fn gpu(&self) -> Option<&Gpu>;

    /// An empty genome with room for `shapes`, and for rounds of up to `visits`.
    fn upload(&self, target: &Target, shapes: u32, visits: u32) -> Result<Self::State>;

    /// Draws the genome, and notes each pixel's error for the births to come.
    fn measure(&self, state: &mut Self::State, scene: Scene) -> Result<Totals>;

    /// Tabulates the window of each visit, breeds variants of its shape, and stores the fittest.
    fn breed(&self, state: &mut Self::State, round: &Round) -> Result<()>;

    /// Keeps the `survivors` that gain most among the living and the newborn of this round, in order
    /// of depth. A newborn's gain counts `favour` times.
    fn select(
        &self,
        state: &mut Self::State,
        births: &Round,
        survivors: u32,
        favour: f32,
    ) -> Result<()>;

    /// Sets the genome aside as the best so far.
    fn remember(&self, state: &mut Self::State) -> Result<()>;

    /// The first `count` shapes of the genome that was set aside.
    fn download(&self, state: Self::State, count: u32) -> Result<Vec<Shape>>;
}

pub(crate) fn run(
    steps: &impl Steps,
    target: Target,
    options: &Options,
    mut progress: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<Evolution> {
    let mut stopwatch = Stopwatch::start(steps.gpu());
    let mut search = Search::start(steps, &target, options)?;
    stopwatch.uploaded()?;

    let (mut least_error, mut living, mut background) = (search.measure()?, 0, search.background);
    for generation in 1..=options.generations {
        search.advance(generation)?;
        let (drawn_on, error) = (search.background, search.measure()?);
        if error < least_error {
            steps.remember(&mut search.state)?;
            (least_error, living, background) = (error, search.living, drawn_on);
        }
        let rmse = 255.0 * (f64::from(least_error) / (3 * target.pixels.len()) as f64).sqrt();
        if progress(Progress { generation, rmse }).is_break() {
            break;
        }
    }
    stopwatch.computed()?;

    let candidates = search.candidates;
    let mut shapes = steps.download(search.state, living)?;
    let timings = stopwatch.downloaded()?;
    shapes.retain(|shape| shape.gain >= LEAST_GAIN);
    let drawing = Drawing { target, background, shapes };
    Ok(Evolution { rmse: drawing.rmse(), drawing, candidates, timings })
}

struct Search<'a, S: Steps> {
    steps: &'a S,
    state: S::State,
    target: &'a Target,
    options: &'a Options,
    random: Random,
    max_visits: u32,
    background: Paint,
    living: u32,
    /// The squared error at the last measurement.
    error: f32,
    candidates: u64,
}

impl<'a, S: Steps> Search<'a, S> {
    fn start(steps: &'a S, target: &'a Target, options: &'a Options) -> Result<Self> {
        let max_visits = (MAX_TABLE_PIXELS / target.pixels.len() as u32)
            .min(options.shapes.div_ceil(ROUNDS_A_GENERATION).clamp(4, MAX_VISITS));
        let mut search = Self {
            steps,
            state: steps.upload(target, options.shapes, max_visits)?,
            target,
            options,
            random: Random::new(options.seed),
            max_visits,
            background: if target.is_opaque() { Paint::nearest([0.0; 3]) } else { Paint::CLEAR },
            living: 0,
            error: 0.0,
            candidates: 0,
        };
        search.measure()?;
        Ok(search)
    }

    /// One generation: births, then a visit to every shape. The genome grows to its full length in
    /// the first part of the search, while luck and the favour shown to newborns fade to the end.
    fn advance(&mut self, generation: u32) -> Result<()> {
        let Options { shapes, generations, .. } = *self.options;
        let growth = generations.div_ceil(4);
        let length =
            (u64::from(shapes) * u64::from(generation.min(growth))).div_ceil(growth.into()) as u32;
        let heat = 1.0 - generation as f32 / generations as f32;

        let favour = 1.0 + 1.0 * heat;
        self.give_birth(length, favour)?;
        while self.living < length {
            self.measure()?;
            self.give_birth(length, favour)?;
        }
        self.visit_all(0.02 * heat * heat * self.error / self.living as f32)
    }

    /// Breeds new shapes where the error is high. The best lengthen the genome towards `length`, or
    /// take the places of its weakest.
    fn give_birth(&mut self, length: u32, favour: f32) -> Result<()> {
        let births = self.round(self.max_visits, BROODS_A_BIRTH);
        self.steps.breed(&mut self.state, &births)?;
        let survivors = length.min(self.living + (births.visits / 4).min(self.living / 8).max(1));
        self.steps.select(&mut self.state, &births, survivors, favour)?;
        self.living = survivors;
        Ok(())
    }

    /// Visits each shape once, in an order that changes every time.
    fn visit_all(&mut self, temperature: f32) -> Result<()> {
        let living = self.living;
        let start = self.random.below(living);
        let stride = (1 + self.random.below(living)..).find(|&stride| are_coprime(stride, living));
        let stride = stride.expect("living + 1 is coprime to living");
        let at_once = living.div_ceil(ROUNDS_A_GENERATION).min(self.max_visits);
        for done in (0..living).step_by(at_once as usize) {
            let round = self.round(at_once.min(living - done), BROODS_A_VISIT);
            let round = Round { first: start + done * stride, stride, temperature, ..round };
            self.steps.breed(&mut self.state, &round)?;
        }
        Ok(())
    }

    /// Returns the squared error, then gives the background the colour that suits the shapes on it.
    fn measure(&mut self) -> Result<f32> {
        let scene = self.scene();
        let Totals { error, tt, tr } = self.steps.measure(&mut self.state, scene)?;
        if self.background != Paint::CLEAR && tt as f32 >= FIXED_ONE {
            let refitted =
                [0, 1, 2].map(|channel| scene.background[channel] + tr[channel] as f32 / tt as f32);
            self.background = Paint::nearest(refitted);
        }
        self.error = error as f32 / FIXED_ONE;
        Ok(self.error)
    }

    fn scene(&self) -> Scene {
        Scene {
            frame: self.target.frame,
            background: self.background.as_background(),
            living: self.living,
        }
    }

    /// A round of births, with random numbers of its own.
    fn round(&mut self, visits: u32, broods: u32) -> Round {
        let population = self.options.population;
        self.candidates += u64::from(visits * broods * population);
        self.random = self.random.fork(u32::MAX);
        let max_corners = match self.options.kind {
            ShapeKind::Polygon => crate::outline::MAX_CORNERS as u32,
            ShapeKind::Triangle => 3,
        };
        let (random, scene) = (self.random, self.scene());
        Round {
            random,
            scene,
            visits,
            first: 0,
            stride: 0,
            broods,
            population,
            max_corners,
            temperature: 0.0,
        }
    }
}

fn are_coprime(a: u32, b: u32) -> bool {
    if b == 0 { a == 1 } else { are_coprime(b, a % b) }
}
