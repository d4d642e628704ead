//! The iteration, its stopping rules and its checks.

use std::ops::ControlFlow;

use bytemuck::{cast_slice, cast_vec};
use glam::DVec3;
use gpuvision_cuda::{DeviceArray, Stopwatch};
use rayon::prelude::*;

use crate::geometry::MAX_COORDINATE;
use crate::integrals::Totals;
use crate::lbfgs::History;
use crate::solid::first_out_of_range;
use crate::steps::{Cells, Outside, Steps, Vectors, Weights};
use crate::{Error, MAX_COUNT, Method, Options, Progress, Relaxation, Solid, require};

/// The steps that L-BFGS remembers. Each takes 48 bytes a site.
const REMEMBERED_STEPS: usize = 7;

/// Rounding leaves the volume within about 1e-10, even with sites far away. Past this, the mesh is
/// at fault.
const MOST_VOLUME_ERROR: f64 = 1e-6;

/// Sites, and their evaluated diagram.
struct Diagram<S: Steps> {
    sites: Vectors<S>,
    cells: Cells<S>,
    gradient: Vectors<S>,
    totals: Totals,
}

impl<S: Steps> Diagram<S> {
    fn rms_move(&self) -> f64 {
        (self.totals.squared_shifts / self.totals.cells).sqrt()
    }
}

pub(crate) fn run<S: Steps>(
    steps: &S,
    solid: &Solid,
    sites: &[[f64; 3]],
    options: &Options,
    progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<(Relaxation, DeviceArray<f64>), Error> {
    let weights = checked_weights(sites, options.weights.as_deref())?;
    require(options.tolerance >= 0.0, || "`tolerance` must be 0 or more".to_owned())?;

    let mut stopwatch = Stopwatch::start(steps.gpu())?;
    let on_device = steps.upload_solid(solid)?;
    let weights = Weights { values: steps.upload(&weights.values)?, heaviest: weights.heaviest };
    let start = steps.upload(cast_slice::<_, DVec3>(sites))?;
    stopwatch.uploaded()?;

    let mut volume_error = 0.0_f64;
    let mut evaluate = |sites: Vectors<S>| -> Result<Diagram<S>, Error> {
        let cells = steps.cells(&on_device, &sites, &weights)?;
        let totals = steps.totals(&cells, &weights.values)?;
        let ratio = totals.volume / solid.volume();
        volume_error = volume_error.max((ratio - 1.0).abs());
        if (ratio - 1.0).abs() <= MOST_VOLUME_ERROR {
            Ok(Diagram { sites, gradient: steps.gradient(&cells)?, cells, totals })
        } else {
            Err(Error::VolumeMismatch(ratio))
        }
    };
    let mut report = |iteration, diagram: &Diagram<S>| -> Result<_, Error> {
        let sites = options.show_sites.then(|| steps.download(&diagram.sites)).transpose()?;
        let (energy, rms_move) = (diagram.totals.energy, diagram.rms_move());
        Ok(progress(Progress {
            iteration,
            energy,
            rms_move,
            sites: sites.as_deref().map(cast_slice),
        }))
    };
    let is_small = |squared_moves: f64, totals: &Totals| {
        (squared_moves / totals.cells).sqrt()
            < options.tolerance * (solid.volume() / totals.cells).cbrt()
    };

    let mut history =
        History::new(if options.method == Method::Lbfgs { REMEMBERED_STEPS } else { 0 });
    let (mut best, mut iterations) = (evaluate(start)?, 0);
    let converged = loop {
        let goes_on = report(iterations, &best)?.is_continue() && iterations < options.iterations;
        let converged = is_small(best.totals.squared_shifts, &best.totals);
        if converged || !goes_on {
            break converged;
        }
        let mut moved = history.next_sites(steps, &best.sites, &best.cells, &best.gradient)?;
        // A site that is held at the surface never reaches its centroid, so its real move counts.
        if options.keep_inside
            && steps.outside(&on_device, &best.cells, &mut moved, Outside::BringIn)? > 0
            && history.is_empty()
        {
            let moves = steps.add_scaled(&moved, -1.0, &best.sites)?;
            if is_small(steps.dot(&moves, &moves)?, &best.totals) {
                break true;
            }
        }
        let trial = evaluate(moved)?;
        iterations += 1;
        // A site that is thrown so far that its cell is empty would never come back.
        let is_better =
            trial.totals.energy < best.totals.energy && trial.totals.cells >= best.totals.cells;
        if is_better || history.is_empty() {
            history.record(
                steps,
                [&best.sites, &best.gradient],
                [&trial.sites, &trial.gradient],
            )?;
            best = trial;
        } else {
            // With no history the next step is Lloyd's, which is always safe.
            history.clear();
        }
    };
    let task = if options.weights.is_some() { Outside::Count } else { Outside::CountAtSurface };
    let outside_sites = steps.outside(&on_device, &best.cells, &mut best.sites, task)?;
    stopwatch.computed()?;

    let (final_sites, integrals) = (steps.download(&best.sites)?, steps.download(&best.cells)?);
    let relaxation = Relaxation {
        cells: integrals
            .par_iter()
            .zip(&final_sites)
            .map(|(integrals, &site)| integrals.cell(site))
            .collect(),
        sites: cast_vec(final_sites),
        iterations,
        converged,
        energy: best.totals.energy,
        empty_cells: sites.len() - best.totals.cells as usize,
        outside_sites,
        volume_error,
        timings: stopwatch.downloaded()?,
    };
    Ok((relaxation, steps.deliver(best.sites)))
}

/// Checks the sites and their weights, which are all 0 if there are none.
pub(crate) fn checked_weights(
    sites: &[[f64; 3]],
    weights: Option<&[f64]>,
) -> Result<Weights<Vec<f64>>, Error> {
    if !(1..=MAX_COUNT).contains(&sites.len()) {
        return Err(Error::Sites("there must be 1 to 2^31 - 1 sites".to_owned()));
    }
    if let Some(site) = first_out_of_range(sites) {
        return Err(Error::Sites(format!("site {site} is at {:?}", sites[site])));
    }
    let values = weights.map_or_else(|| vec![0.0; sites.len()], Vec::from);
    if values.len() != sites.len() {
        let cause = format!("there are {} weights for {} sites", values.len(), sites.len());
        return Err(Error::Weights(cause));
    }
    if let Some(site) =
        values.iter().position(|weight| !(0.0..=MAX_COORDINATE.powi(2)).contains(&weight.abs()))
    {
        return Err(Error::Weights(format!("the weight of site {site} is {:e}", values[site])));
    }
    Ok(Weights { heaviest: values.iter().copied().fold(f64::MIN, f64::max), values })
}
