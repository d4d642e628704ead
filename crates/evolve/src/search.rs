//! The rounds of a search, in their order.

use std::ops::ControlFlow;

use gpuvision_cuda::{Result, Stopwatch, Timings};

use crate::outline::{Form, MAX_CORNERS};
use crate::price::{FIXED_ONE, Paint};
use crate::random::Random;
use crate::round::{Purpose, Round, Scene};
use crate::steps::{Steps, Totals};
use crate::task::Plan;
use crate::{Drawing, ShapeKind, Task};

/// A shape that gains less than one level of one pixel is left out of the result.
const LEAST_GAIN: f32 = 3.0 / (255.0 * 255.0);

/// Shapes visited at once do not see each other's changes, so a round takes only this share of
/// them.
const ROUNDS_A_GENERATION: u32 = 6;
/// One round in this many is followed by a migration of its shapes.
const MIGRATE_EVERY: u32 = 3;
/// A short genome is the likeliest to be stuck in a poor layout, so it gets this many all the same.
const USUAL_BIRTHS: u32 = 12;
const BROODS_A_VISIT: u32 = 8;
const BROODS_A_BIRTH: u32 = 14;
/// The genome grows to its length in a quarter of the generations, or in this many.
const MAX_GROWTH: u32 = 80;
/// A newborn has not had the others adapt to it, so at first its gain counts this much more.
const FIRST_FAVOUR: f32 = 1.5;
/// The first temperature, as a part of one shape's share of the error.
const FIRST_TEMPERATURE: f32 = 0.1;
/// A genome that is too long loses one shape in this many before the rest adapt.
const THIN_BY: u32 = 8;
/// The most visits between two chances to stop.
const VISITS_A_REPORT: u32 = 512;

/// A picture's best genome so far, which the device has set aside.
#[derive(Clone, Copy)]
struct Best {
    pub(crate) living: u32,
    pub(crate) background: Paint,
    pub(crate) error: f32,
}

/// The host's part of one picture.
struct Standing<'a> {
    task: &'a Task,
    background: Paint,
    best: Best,
}

impl Standing<'_> {
    fn scene(&self, error: f32, is_best: bool) -> Scene {
        let (frame, background) = (self.task.target.frame, self.background.as_background());
        let Task { nursery, widths, .. } = *self.task;
        Scene { frame, nursery, widths, background, error, is_best: is_best.into() }
    }

    /// Notes a measurement, then gives the background the colour that suits the shapes on it.
    fn update(&mut self, Totals { error, tt, tr }: Totals, living: u32) -> Scene {
        let error = error as f32 / FIXED_ONE;
        let is_best = error < self.best.error;
        if is_best {
            self.best = Best { living, background: self.background, error };
        }
        if self.task.fits_background && tt as f32 >= FIXED_ONE {
            let colour = self.background.colour();
            self.background = Paint::nearest(
                [0, 1, 2].map(|channel| colour[channel] + tr[channel] as f32 / tt as f32),
            );
        }
        self.scene(error, is_best)
    }

    fn rmse(&self) -> f64 {
        255.0 * (f64::from(self.best.error) / (3.0 * self.task.target.total_importance)).sqrt()
    }
}

struct Search<'a, S: Steps> {
    steps: &'a S,
    state: &'a mut S::State,
    progress: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
    plan: Plan,
    pictures: Vec<Standing<'a>>,
    random: Random,
    living: u32,
    generations_done: u32,
    unreported_visits: u32,
    is_stopped: bool,
    candidates: u64,
}

impl<'a, S: Steps> Search<'a, S> {
    pub(crate) fn new(
        steps: &'a S,
        state: &'a mut S::State,
        tasks: &[&'a Task],
        progress: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Self {
        let (plan, standing) = (tasks[0].plan, |&task: &&'a Task| {
            let background = task.start.background;
            let best = Best { living: 0, background, error: f32::INFINITY };
            Standing { task, background, best }
        });
        Self {
            steps,
            state,
            progress,
            plan,
            pictures: tasks.iter().map(standing).collect(),
            random: Random::new(plan.seed),
            living: plan.resumed,
            generations_done: 0,
            unreported_visits: 0,
            is_stopped: false,
            candidates: 0,
        }
    }

    /// Returns each picture's best, and how many outlines were bred for each.
    pub(crate) fn run(mut self) -> Result<(Vec<Best>, u64)> {
        let scenes: Vec<_> = self.pictures.iter().map(|it| it.scene(0.0, false)).collect();
        self.steps.stage(self.state, &scenes)?;
        self.thin_out()?;
        self.measure()?;
        let first_length = self.living;
        while self.generations_done < self.plan.generations && !self.is_stopped {
            self.advance(first_length)?;
            self.measure()?;
            self.generations_done += u32::from(!self.is_stopped);
            self.report();
        }
        Ok((self.pictures.iter().map(|it| it.best).collect(), self.candidates))
    }

    /// Drops the weakest of a resumed genome until it is short enough. That takes fresh gains, so a
    /// stop leaves it too long.
    fn thin_out(&mut self) -> Result<()> {
        while self.living > self.plan.shapes {
            self.visit_all(0.0)?;
            if self.is_stopped {
                break;
            }
            let no_births = self.round(Purpose::BIRTH, 0);
            self.living = self.plan.shapes.max(self.living - self.living.div_ceil(THIN_BY));
            self.steps.select(self.state, &no_births, self.living, 1.0)?;
        }
        Ok(())
    }

    /// One generation: births, then a visit to every shape. Luck and favour fade to nothing.
    fn advance(&mut self, first_length: u32) -> Result<()> {
        let (Plan { shapes, generations, .. }, generation) = (self.plan, self.generations_done + 1);
        let growth = generations.div_ceil(4).min(MAX_GROWTH);
        let length =
            first_length + ((shapes - first_length) * generation.min(growth)).div_ceil(growth);
        let youth =
            if self.plan.anneals { 1.0 - generation as f32 / generations as f32 } else { 0.0 };

        let favour = 1.0 + FIRST_FAVOUR * youth;
        self.give_birth(length, favour)?;
        while self.living < length && !self.is_stopped {
            self.measure()?;
            self.give_birth(length, favour)?;
        }
        self.visit_all(FIRST_TEMPERATURE * youth * youth / self.living as f32)
    }

    /// Breeds new shapes where the error is high. The best lengthen the genome towards `length`, or
    /// take the places of its weakest.
    fn give_birth(&mut self, length: u32, favour: f32) -> Result<()> {
        let (living, max_visits) = (self.living, self.plan.max_visits);
        // Newborns do not see each other, so a short genome takes only a few at a time.
        let admitted = (length - living).min(living / 6).min(max_visits / 3).max(1);
        let visits =
            (3 * admitted).max(living / ROUNDS_A_GENERATION).max(USUAL_BIRTHS).min(max_visits);
        let births = self.round(Purpose::BIRTH, visits);
        self.breed(&births)?;
        self.living = length.min(living + admitted);
        self.steps.select(self.state, &births, self.living, favour)
    }

    /// Strides through the genome, in an order that changes every time.
    fn visit_all(&mut self, heat: f32) -> Result<()> {
        let living = self.living;
        let start = self.random.below(living);
        let stride = (1 + self.random.below(living)..).find(|&stride| are_coprime(stride, living));
        let stride = stride.expect("living + 1 is coprime to living");
        let at_once = living.div_ceil(ROUNDS_A_GENERATION).min(self.plan.max_visits);
        for number in 0..living.div_ceil(at_once) {
            if self.is_stopped {
                break;
            }
            let done = number * at_once;
            let (first, visits) = (start + done * stride, at_once.min(living - done));
            let round = Round { first, stride, heat, ..self.round(Purpose::REFINE, visits) };
            self.breed(&round)?;
            // The same shapes try other depths now, while their gains are fresh.
            if number % MIGRATE_EVERY == 0 {
                let rivals = Round { first, stride, ..self.round(Purpose::MIGRATE, visits) };
                self.breed(&rivals)?;
                self.steps.select(self.state, &rivals, living, 1.0)?;
            }
        }
        Ok(())
    }

    fn breed(&mut self, round: &Round) -> Result<()> {
        self.candidates += u64::from(round.visits * round.broods * round.population);
        self.unreported_visits += round.visits;
        if self.unreported_visits > VISITS_A_REPORT {
            self.report();
        }
        self.steps.breed(self.state, round)
    }

    fn report(&mut self) {
        let rmse =
            self.pictures.iter().map(Standing::rmse).sum::<f64>() / self.pictures.len() as f64;
        self.is_stopped |=
            (self.progress)(Progress { generation: self.generations_done, rmse }).is_break();
        self.unreported_visits = 0;
    }

    fn measure(&mut self) -> Result<()> {
        let totals = self.steps.measure(self.state, self.living)?;
        let measured = self.pictures.iter_mut().zip(totals);
        let scenes: Vec<_> =
            measured.map(|(picture, totals)| picture.update(totals, self.living)).collect();
        self.steps.stage(self.state, &scenes)
    }

    /// A round with random numbers of its own.
    fn round(&mut self, purpose: Purpose, visits: u32) -> Round {
        let Plan { kind, paints, population, crossover, .. } = self.plan;
        let (Form(first_form), form_count) = match kind {
            ShapeKind::Polygon | ShapeKind::Triangle => (Form::POLYGON, 1),
            ShapeKind::Rectangle => (Form::RECTANGLE, 1),
            ShapeKind::Ellipse => (Form::ELLIPSE, 1),
            ShapeKind::Mixed => (Form::POLYGON, 3),
            ShapeKind::Circle => (Form::CIRCLE, 1),
            ShapeKind::Line => (Form::LINE, 1),
            ShapeKind::Curve => (Form::CURVE, 1),
        };
        let adds_corners = matches!(kind, ShapeKind::Polygon | ShapeKind::Mixed);
        let broods = if purpose == Purpose::BIRTH { BROODS_A_BIRTH } else { BROODS_A_VISIT };
        self.random = self.random.fork(u32::MAX);
        Round {
            random: self.random,
            living: self.living,
            visits,
            purpose,
            first: 0,
            stride: 0,
            broods,
            population,
            // Crosses gain little more than mutants and cost more, so only the last brood has them.
            first_crossed_brood: broods - u32::from(crossover),
            first_form: first_form.into(),
            form_count,
            max_corners: if adds_corners { MAX_CORNERS as u32 } else { 3 },
            paints,
            heat: 0.0,
        }
    }
}

fn are_coprime(a: u32, b: u32) -> bool {
    if b == 0 { a == 1 } else { are_coprime(b, a % b) }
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

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The generations done.
    pub generation: u32,
    /// The search's own estimate of the least [`Evolution::rmse`](crate::Evolution::rmse) so far,
    /// but weighted by importance. Of several pictures, the mean.
    pub rmse: f64,
}
