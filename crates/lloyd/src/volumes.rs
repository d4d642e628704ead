//! The weights that give each cell a chosen volume, by the damped Newton method of Kitagawa,
//! Mérigot and Thibert, Convergence of a Newton algorithm for semi-discrete optimal transport
//! (2019).

use glam::DVec3;

use crate::geometry::Bounds;
use crate::joining::weld;
use crate::solid::sum_in_chunks;
use crate::steps::{Evaluation, Steps, Vectors, Weights};
use crate::survey::{Detail, Survey};
use crate::{Error, Solid};

/// A step's equations are solved until their residual is this share of what it was.
pub(crate) const SOLVER_TOLERANCE: f64 = 1e-3;

/// It gives up after this many steps in a row that gain under a thousandth.
const PATIENCE: u32 = 30;
const MOST_HALVINGS: i32 = 50;

/// With a cell under this share of its target, a start from other weights is tried.
const CRAMPED: f64 = 1e-3;

/// The most steps of conjugate gradients. Without rounding, one a site would do.
pub(crate) fn most_solver_steps(sites: usize) -> usize {
    (2 * sites + 32).min(20_000)
}

/// Whether the residual is looked at after this step. On a GPU that is a wait; the CPU does the
/// same, so that both stop at the same weights. A small system may be solved in the first few.
pub(crate) fn is_checked(step: usize) -> bool {
    step.is_power_of_two() || step.is_multiple_of(16)
}

/// Each share of the solid's volume.
pub(crate) fn targets(shares: &[f64], solid: &Solid) -> Vec<f64> {
    let largest = shares.iter().copied().fold(0.0, f64::max);
    let total = sum_in_chunks(shares, |share| share / largest);
    shares.iter().map(|share| share / largest / total * solid.volume()).collect()
}

pub(crate) struct Fitter<'a, 's, S: Steps> {
    pub(crate) steps: &'a S,
    pub(crate) solid: &'a Solid,
    pub(crate) on_device: &'a S::Solid<'s>,
    pub(crate) targets: &'a [f64],
    pub(crate) tolerance: f64,
}

/// Weights, and the cells that they make.
pub(crate) struct Fit<S: Steps> {
    pub(crate) values: Vec<f64>,
    pub(crate) weights: Weights<S::Array<f64>>,
    pub(crate) evaluation: Evaluation<S>,
    /// Each cell's target less its volume, and their Euclidean norm.
    shortfalls: Vec<f64>,
    residual: f64,
    /// The greatest shortfall or excess, as a share of its target.
    worst: f64,
    /// The least volume, likewise.
    least: f64,
}

impl<S: Steps> Fit<S> {
    /// A fall in any of these is progress. A tight cluster's cells grow long before the others
    /// shrink.
    fn errors(&self) -> [f64; 3] {
        [self.residual, self.worst, 1.0 / self.least]
    }
}

impl<S: Steps> Fitter<'_, '_, S> {
    /// `None` if `goes_on` stops it, which it asks before each step.
    pub(crate) fn fit(
        &self,
        sites: &Vectors<S>,
        guess: Option<&[f64]>,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Fit<S>>, Error> {
        let mut fit = self.start(sites, guess)?;
        // The equations are singular where a cell vanishes.
        let floor = fit.least.min(1.0) / 2.0;
        let (mut length, mut record, mut idle) = (1.0_f64, fit.errors(), 0);
        while fit.worst > self.tolerance {
            if !goes_on() {
                return Ok(None);
            }
            let step = self.steps.solve(&fit.evaluation, self.stiffness(&fit), &fit.shortfalls)?;
            let mut lengths =
                (0..MOST_HALVINGS).map(move |halvings| length * 0.5_f64.powi(halvings));
            fit = loop {
                length = lengths.next().ok_or_else(|| self.stalled(&fit))?;
                let moved = fit.values.iter().zip(&step).map(|(at, step)| at + length * step);
                let trial = self.evaluate(sites, moved.collect())?;
                let is_no_worse =
                    trial.residual <= fit.residual * (1.0 + 1e-9) || trial.worst < fit.worst;
                if trial.least >= floor && is_no_worse {
                    break trial;
                }
            };
            length = (2.0 * length).min(1.0);

            idle += 1;
            for (record, now) in record.iter_mut().zip(fit.errors()) {
                if now < 0.999 * *record {
                    (*record, idle) = (now, 0);
                }
            }
            if idle == PATIENCE {
                return Err(self.stalled(&fit));
            }
        }
        Ok(Some(fit))
    }

    /// It bounds the step between bodies that no cell joins yet, and must stay well under the
    /// couplings of the smallest cells, and vanish with the error.
    fn stiffness(&self, fit: &Fit<S>) -> f64 {
        let mean_volume = self.solid.volume() / self.targets.len() as f64;
        let share = 0.01 * fit.least.min(1.0).sqrt() * fit.worst.min(1.0);
        share * mean_volume / self.solid.bounds.size().powi(2)
    }

    /// Weights under which no cell is empty.
    fn start(&self, sites: &Vectors<S>, guess: Option<&[f64]>) -> Result<Fit<S>, Error> {
        for (guess, scale) in guess.into_iter().flat_map(|guess| [(guess, 1.0), (guess, 0.5)]) {
            let fit = self.evaluate(sites, guess.iter().map(|weight| scale * weight).collect())?;
            if fit.least > 0.0 {
                return Ok(fit);
            }
        }
        let plain = self.evaluate(sites, vec![0.0; self.targets.len()])?;
        if plain.least > CRAMPED {
            return Ok(plain);
        }

        let enclosure = &self.solid.enclosure;
        let wrapped: Vec<DVec3> =
            self.steps.download(sites)?.into_iter().map(|it| enclosure.wrapped(it)).collect();
        check_apart(&wrapped, enclosure.coincident)?;
        // The cells that the sites would have, scaled about `from` and then moved by `shift`.
        let as_if = |points: &[DVec3], from: DVec3, scale: f64, shift: DVec3| {
            let weight =
                |&point: &DVec3| (point - from).dot((point - from) * (1.0 - scale) - 2.0 * shift);
            self.evaluate(sites, points.iter().map(weight).collect())
        };
        let (own, room) = (Bounds::around(wrapped.iter().copied()), self.solid.bounds);
        let filling = 0.9 * ((room.high - room.low) / (own.high - own.low)).min_element().min(1e15);
        let spread =
            as_if(&wrapped, own.centre(), filling, -enclosure.across_periods(own.centre()))?;
        let mut best = if spread.least > plain.least { spread } else { plain };

        let across: Vec<DVec3> =
            wrapped.iter().map(|&site| enclosure.across_periods(site)).collect();
        let (focus, mut scale) = (enclosure.across_periods(self.solid.inner_point()), 0.9);
        while best.least <= 0.0 {
            if scale < 1e-9 {
                let cause =
                    "no weights give every site a cell: some nearly coincide, or lie far outside";
                return Err(Error::Sites(cause.to_owned()));
            }
            best = as_if(&across, focus, scale, DVec3::ZERO)?;
            scale *= scale.max(0.5);
        }
        Ok(best)
    }

    fn evaluate(&self, sites: &Vectors<S>, mut values: Vec<f64>) -> Result<Fit<S>, Error> {
        // Only their differences shape the cells. With this mean, they leave the energy as it is.
        let moment: f64 = values.iter().zip(self.targets).map(|(at, target)| at * target).sum();
        let mean = moment / self.solid.volume();
        values.iter_mut().for_each(|weight| *weight -= mean);

        let weights = Weights::upload(self.steps, &values)?;
        let survey = Survey::of(Detail::Couplings);
        let evaluation = self.steps.evaluate(self.on_device, sites, &weights, survey)?;
        let mut shortfalls = self.steps.volumes(&evaluation.cells)?;
        let (mut squares, mut worst, mut least) = (0.0, 0.0_f64, f64::INFINITY);
        for (volume, target) in shortfalls.iter_mut().zip(self.targets) {
            let share = *volume / target;
            (worst, least) = (worst.max((share - 1.0).abs()), least.min(share));
            *volume = target - *volume;
            squares += (*volume / self.solid.volume()).powi(2);
        }
        Ok(Fit { values, weights, evaluation, shortfalls, residual: squares.sqrt(), worst, least })
    }

    fn stalled(&self, fit: &Fit<S>) -> Error {
        let cause = if fit.worst < 1e-6 {
            "rounding allows no better, so raise `volume_tolerance`"
        } else {
            "some sites may nearly coincide, some shares be too small, or the solid's bodies not \
             be shared out so"
        };
        Error::Volumes(format!(
            "the volumes do not converge, and one is still off by {:.1e} of its target: {cause}",
            fit.worst
        ))
    }
}

fn check_apart(sites: &[DVec3], tolerance: f64) -> Result<(), Error> {
    match (0..).zip(weld(sites, tolerance)).find(|(site, same)| site != same) {
        Some((site, same)) => Err(Error::Sites(format!(
            "sites {} and {} coincide, so no weights give both a volume",
            same.min(site),
            same.max(site)
        ))),
        None => Ok(()),
    }
}
