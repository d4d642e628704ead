//! The steps of a search, and their order.

use std::ops::ControlFlow;

use bytemuck::{Pod, Zeroable};
use gpuvision_cuda::{Gpu, Result, Stopwatch};

use crate::outline::MAX_CORNERS;
use crate::price::{FIXED_ONE, Paint};
use crate::random::Random;
use crate::round::{Purpose, Round, Scene, Shape};
use crate::target::Target;
use crate::{Drawing, Evolution, Options, Progress, ShapeKind};

/// Shapes visited at once do not see each other's changes, so a round takes only this share of
/// them.
const ROUNDS_A_GENERATION: u32 = 12;
/// One round in this many is followed by a migration of its shapes.
const MIGRATE_EVERY: u32 = 3;
const MIN_BIRTHS: u32 = 4;
const MAX_VISITS: u32 = 64;
/// The most pixels that the tables of a round may cover together.
const MAX_TABLE_PIXELS: u32 = 1 << 25;
const BROODS_A_VISIT: u32 = 8;
const BROODS_A_BIRTH: u32 = 20;
/// The genome grows to its length in a quarter of the generations, or in this many.
const MAX_GROWTH: u32 = 80;
/// A newborn has not had the others adapt to it, so at first its gain counts this much more.
const FIRST_FAVOUR: f32 = 1.5;
/// The first temperature, as a part of one shape's share of the error.
const FIRST_TEMPERATURE: f32 = 0.2;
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

    /// Tabulates the window of each visit, breeds variants of its shape, and stores the fittest as
    /// the round's [`Purpose`] says.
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
            .min(options.shapes.div_ceil(4).clamp(MIN_BIRTHS, MAX_VISITS));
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

    /// One generation: births, then a visit to every shape. Luck and favour fade to nothing.
    fn advance(&mut self, generation: u32) -> Result<()> {
        let Options { shapes, generations, .. } = *self.options;
        let growth = generations.div_ceil(4).min(MAX_GROWTH);
        let length = (shapes * generation.min(growth)).div_ceil(growth);
        let heat = 1.0 - generation as f32 / generations as f32;

        let favour = 1.0 + FIRST_FAVOUR * heat;
        self.give_birth(length, favour)?;
        while self.living < length {
            self.measure()?;
            self.give_birth(length, favour)?;
        }
        self.visit_all(FIRST_TEMPERATURE * heat * heat * self.error / self.living as f32)
    }

    /// Breeds new shapes where the error is high. The best lengthen the genome towards `length`, or
    /// take the places of its weakest.
    fn give_birth(&mut self, length: u32, favour: f32) -> Result<()> {
        let living = self.living;
        // Newborns do not see each other, so a short genome takes only a few at a time.
        let admitted = (length - living).min(living / 6).min(self.max_visits / 3).max(1);
        let visits =
            (3 * admitted).max(living / ROUNDS_A_GENERATION).clamp(MIN_BIRTHS, self.max_visits);
        let births = self.round(Purpose::BIRTH, visits);
        self.steps.breed(&mut self.state, &births)?;
        self.living = length.min(living + admitted);
        self.steps.select(&mut self.state, &births, self.living, favour)
    }

    /// Strides through the genome, in an order that changes every time.
    fn visit_all(&mut self, temperature: f32) -> Result<()> {
        let living = self.living;
        let start = self.random.below(living);
        let stride = (1 + self.random.below(living)..).find(|&stride| are_coprime(stride, living));
        let stride = stride.expect("living + 1 is coprime to living");
        let at_once = living.div_ceil(ROUNDS_A_GENERATION).min(self.max_visits);
        for number in 0..living.div_ceil(at_once) {
            let done = number * at_once;
            let (first, visits) = (start + done * stride, at_once.min(living - done));
            let round = Round { first, stride, temperature, ..self.round(Purpose::REFINE, visits) };
            self.steps.breed(&mut self.state, &round)?;
            // The same shapes try other depths now, while their gains are fresh.
            if number % MIGRATE_EVERY == 0 {
                let rivals = Round { first, stride, ..self.round(Purpose::MIGRATE, visits) };
                self.steps.breed(&mut self.state, &rivals)?;
                self.steps.select(&mut self.state, &rivals, living, 1.0)?;
            }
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

    /// A round with random numbers of its own.
    fn round(&mut self, purpose: Purpose, visits: u32) -> Round {
        let broods = if purpose == Purpose::BIRTH { BROODS_A_BIRTH } else { BROODS_A_VISIT };
        let population = self.options.population;
        self.candidates += u64::from(visits * broods * population);
        self.random = self.random.fork(u32::MAX);
        let max_corners = match self.options.kind {
            ShapeKind::Polygon => MAX_CORNERS as u32,
            ShapeKind::Triangle => 3,
        };
        let (random, scene) = (self.random, self.scene());
        Round {
            random,
            scene,
            visits,
            purpose,
            padding: 0,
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
