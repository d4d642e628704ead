//! The weights that give each cell a chosen volume, by the damped Newton method of Kitagawa, Mérigot
//! and Thibert, Convergence of a Newton algorithm for semi-discrete optimal transport (2019).

use glam::DVec3;
use rayon::prelude::*;

use crate::steps::{Evaluation, Steps, Vectors, Weights};
use crate::survey::{Detail, Survey};
use crate::{Error, Solid};

/// A step's equations are solved until their residual is this share of what it was.
pub(crate) const SOLVER_TOLERANCE: f64 = 1e-3;

/// It gives up after this many steps in a row that gain under a thousandth, or on one that has been
/// halved this often.
const PATIENCE: u32 = 30;

/// The most steps of conjugate gradients. Without rounding, one a site would do.
pub(crate) fn most_solver_steps(sites: usize) -> usize {
    (2 * sites + 32).min(20_000)
}

/// Whether the residual is looked at after this step. On a GPU that is a wait; the CPU does the same,
/// so that both stop at the same weights. A small system may be solved in the first few.
pub(crate) fn is_checked(step: usize) -> bool {
    step.is_power_of_two() || step.is_multiple_of(16)
}

/// Each share of the solid's volume.
pub(crate) fn targets(shares: &[f64], solid: &Solid) -> Vec<f64> {
    let largest = shares.iter().copied().fold(0.0, f64::max);
    let total: f64 =
        shares.chunks(1024).map(|some| some.iter().map(|it| it / largest).sum::<f64>()).sum();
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
    /// A fall in any of these is progress. A tight cluster's cells grow long before the others shrink.
    fn errors(&self) -> [f64; 3] {
        [self.residual, self.worst, 1.0 / self.least]
    }
}

impl<S: Steps> Fitter<'_, '_, S> {
    pub(crate) fn fit(&self, sites: &Vectors<S>, guess: Option<&[f64]>) -> Result<Fit<S>, Error> {
        let mut fit = self.start(sites, guess)?;
        // The equations are singular where a cell vanishes.
        let floor = fit.least.min(1.0) / 2.0;
        let (mut length, mut record, mut idle) = (1.0_f64, fit.errors(), 0);
        while fit.worst > self.tolerance {
            let step = self.steps.solve(&fit.evaluation, self.stiffness(&fit), &fit.shortfalls)?;
            let mut lengths = (0..PATIENCE).map(move |halvings| length / f64::from(1 << halvings));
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
        Ok(fit)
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
        let scaled = guess.into_iter().flat_map(|guess| {
            [1.0, 0.5].map(|scale| guess.iter().map(|weight| scale * weight).collect())
        });
        for weights in scaled.chain([vec![0.0; self.targets.len()]]) {
            let fit = self.evaluate(sites, weights)?;
            if fit.least > 0.0 {
                return Ok(fit);
            }
        }

        let positions = self.steps.download(sites)?;
        self.check_apart(&positions)?;
        // These weights give the cells that the sites would have if drawn toward a point inside.
        let enclosure = &self.solid.enclosure;
        let focus = enclosure.across_periods(self.solid.inner_point());
        let spread = |&site: &DVec3| enclosure.across_periods(site).distance_squared(focus);
        let mut scale = 0.9;
        while scale > 1e-9 {
            let weights = positions.iter().map(|site| (1.0 - scale) * spread(site));
            let fit = self.evaluate(sites, weights.collect())?;
            if fit.least > 0.0 {
                return Ok(fit);
            }
            scale *= scale.max(0.5);
        }
        let cause = "no weights give every site a cell: some nearly coincide, or lie far outside";
        Err(Error::Sites(cause.to_owned()))
    }

    fn check_apart(&self, sites: &[DVec3]) -> Result<(), Error> {
        // Adding 0 makes -0 the same as 0.
        let place = |site| (self.solid.enclosure.wrapped(site) + 0.0).to_array().map(f64::to_bits);
        let mut places: Vec<_> = sites.iter().map(|&site| place(site)).zip(0_u32..).collect();
        places.par_sort_unstable();
        match places.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(&[(_, first), (_, second)]) => Err(Error::Sites(format!(
                "sites {first} and {second} coincide, so no weights give both a volume"
            ))),
            _ => Ok(()),
        }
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
