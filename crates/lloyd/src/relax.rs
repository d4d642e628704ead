//! The iteration, its stopping rules and its checks.

use std::ops::ControlFlow;
use std::rc::Rc;

use bytemuck::{cast_slice, cast_vec};
use glam::DVec3;
use gpuvision_cuda::{DeviceArray, Stopwatch};
use rayon::prelude::*;

use crate::integrals::Totals;
use crate::lbfgs::History;
use crate::steps::{Evaluation, Outside, Steps, Vectors, Weights};
use crate::survey::{Census, Detail, Survey};
use crate::volumes::{self, Fitter};
use crate::{Error, Method, Options, Progress, Relaxation, Solid, neighbors, require};

/// The steps that L-BFGS remembers. Each takes 48 bytes a site.
const REMEMBERED_STEPS: usize = 7;

/// Rounding leaves the volume within about 1e-10, even with sites far away. Past this, the mesh is
/// at fault.
const MOST_VOLUME_ERROR: f64 = 1e-6;

/// Sites, and their evaluated diagram.
struct Diagram<S: Steps> {
    sites: Vectors<S>,
    weights: Rc<Weights<S::Array<f64>>>,
    /// The same on the host, if they were fitted to volumes.
    fitted: Option<Vec<f64>>,
    evaluation: Evaluation<S>,
    gradient: Vectors<S>,
    totals: Totals,
}

/// What stays the same while the sites move.
struct Run<'a, 's, S: Steps> {
    steps: &'a S,
    solid: &'a Solid,
    on_device: &'a S::Solid<'s>,
    start: &'a [[f64; 3]],
    options: &'a Options,
    given_weights: Rc<Weights<S::Array<f64>>>,
    fitter: Option<Fitter<'a, 's, S>>,
    volume_error: f64,
}

pub(crate) fn run<S: Steps>(
    steps: &S,
    solid: &Solid,
    start: &[[f64; 3]],
    options: &Options,
    progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<(Relaxation, DeviceArray<f64>), Error> {
    options.check_sites(start)?;
    options.check()?;
    solid.periodic().map_or(Ok(()), |lattice| lattice.check_sites(start))?;
    require(solid.is_uniform || options.volumes.is_none(), || {
        "`volumes` excludes `density`".to_owned()
    })?;
    let target_volumes = options.volumes.as_ref().map(|shares| volumes::targets(shares, solid));

    let mut stopwatch = Stopwatch::start(steps.gpu())?;
    let on_device = &steps.upload_solid(solid)?;
    let given_weights =
        Rc::new(Weights::upload_given(steps, options.weights.as_deref(), start.len())?);
    let sites = steps.upload(cast_slice::<_, DVec3>(start))?;
    stopwatch.uploaded()?;

    let tolerance = options.volume_tolerance;
    let fitter = target_volumes.as_deref().map(|targets| Fitter {
        steps,
        solid,
        on_device,
        targets,
        tolerance,
    });
    let mut run =
        Run { steps, solid, on_device, start, options, given_weights, fitter, volume_error: 0.0 };
    let (mut best, iterations, converged) = run.iterate(sites, progress)?;
    if iterations > 0 && solid.periodic().is_some() {
        best.sites = steps.upload(cast_slice(&run.shown(&best.sites)?))?;
    }
    if options.survey().detail != Detail::None && !run.is_one_evaluation() {
        let surveyed = steps.evaluate(on_device, &best.sites, &best.weights, options.survey())?;
        best.evaluation = Evaluation { cells: best.evaluation.cells, ..surveyed };
    }
    let (Evaluation { cells, censuses, walls }, volume_error) = (best.evaluation, run.volume_error);
    let task = if best.weights.differ() { Outside::Count } else { Outside::CountAtSurface };
    let outside_sites = steps.outside(on_device, &cells, &mut best.sites, task)?;
    stopwatch.computed()?;

    let (sites, cells) = (steps.download(&best.sites)?, steps.take(cells)?);
    let censuses = if options.faces || options.neighbors { steps.take(censuses)? } else { vec![] };
    let walls = options.neighbors.then(|| steps.take(walls)).transpose()?;
    let relaxation = Relaxation {
        cells: cells.par_iter().zip(&sites).map(|(cell, &site)| cell.cell(site)).collect(),
        faces: options.faces.then(|| censuses.par_iter().map(Census::faces).collect()),
        neighbors: walls.map(|walls| neighbors::list(solid, &sites, &censuses, &walls)),
        sites: cast_vec(sites),
        weights: best.fitted,
        target_volumes,
        iterations,
        converged,
        energy: best.totals.energy,
        empty_cells: start.len() - best.totals.cells as usize,
        outside_sites,
        volume_error,
        timings: stopwatch.downloaded()?,
    };
    Ok((relaxation, steps.deliver(best.sites)))
}

impl Progress<'_> {
    fn of(iteration: u32, totals: &Totals) -> Self {
        let rms_move = (totals.squared_shifts / totals.cells.max(1.0)).sqrt();
        Self { iteration, energy: totals.energy, rms_move, sites: None, is_repeated: false }
    }
}

impl<S: Steps> Run<'_, '_, S> {
    /// The best diagram, the number of iterations, and whether they converged.
    fn iterate(
        &mut self,
        sites: Vectors<S>,
        progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<(Diagram<S>, u32, bool), Error> {
        let (steps, options) = (self.steps, self.options);
        let mut history =
            History::new(if options.method == Method::Lbfgs { REMEMBERED_STEPS } else { 0 });
        let stopped = || Error::Volumes("the run was stopped before it had the volumes".to_owned());
        let (mut best, mut iterations) =
            (self.evaluate(sites, None, progress)?.ok_or_else(stopped)?, 0);
        let converged = loop {
            let goes_on = self.report(iterations, &best, progress)?.is_continue()
                && iterations < options.iterations;
            let converged = self.is_small(best.totals.squared_shifts, &best.totals);
            if converged || !goes_on {
                break converged;
            }
            let cells = &best.evaluation.cells;
            let mut moved = history.next_sites(steps, &best.sites, cells, &best.gradient)?;
            // A site that is held at the surface never reaches its centroid, so its real move
            // counts.
            if options.keep_inside
                && steps.outside(self.on_device, cells, &mut moved, Outside::BringIn)? > 0
                && history.is_empty()
            {
                let moves = steps.add_scaled(&moved, -1.0, &best.sites)?;
                if self.is_small(steps.dot(&moves, &moves)?, &best.totals) {
                    break true;
                }
            }
            let Some(trial) = self.evaluate(moved, Some((iterations, &best)), progress)? else {
                break false;
            };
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
        Ok((best, iterations, converged))
    }

    /// Then the first evaluation can make the final survey too.
    fn is_one_evaluation(&self) -> bool {
        self.options.iterations == 0 && self.fitter.is_none()
    }

    /// A fit of the weights starts from those of the `last` iteration. `None` if it is stopped.
    fn evaluate(
        &mut self,
        sites: Vectors<S>,
        last: Option<(u32, &Diagram<S>)>,
        progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Option<Diagram<S>>, Error> {
        let steps = self.steps;
        let (weights, fitted, evaluation) = if let Some(fitter) = &self.fitter {
            let (iteration, totals) = last.map(|(it, last)| (it, last.totals)).unwrap_or_default();
            let waiting = Progress { is_repeated: true, ..Progress::of(iteration, &totals) };
            let guess = last.and_then(|(_, last)| last.fitted.as_deref());
            let Some(fit) = fitter.fit(&sites, guess, &mut || progress(waiting).is_continue())?
            else {
                return Ok(None);
            };
            (Rc::new(fit.weights), Some(fit.values), fit.evaluation)
        } else {
            let survey = match self.is_one_evaluation() {
                true => self.options.survey(),
                false => Survey::of(Detail::None),
            };
            let evaluation = steps.evaluate(self.on_device, &sites, &self.given_weights, survey)?;
            (self.given_weights.clone(), None, evaluation)
        };
        let totals = steps.totals(&evaluation.cells, &weights.values)?;
        let ratio = totals.volume / self.solid.volume();
        self.volume_error = self.volume_error.max((ratio - 1.0).abs());
        if (ratio - 1.0).abs() <= MOST_VOLUME_ERROR {
            let gradient = steps.gradient(&evaluation.cells)?;
            Ok(Some(Diagram { sites, weights, fitted, evaluation, gradient, totals }))
        } else {
            Err(Error::VolumeMismatch(ratio))
        }
    }

    fn report(
        &self,
        iteration: u32,
        Diagram { sites, totals, .. }: &Diagram<S>,
        progress: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Error> {
        let sites = self.options.show_sites.then(|| self.shown(sites)).transpose()?;
        Ok(progress(Progress { sites: sites.as_deref(), ..Progress::of(iteration, totals) }))
    }

    /// The sites as users get them. Until then they stay unwrapped, so that their moves are small.
    fn shown(&self, sites: &Vectors<S>) -> Result<Vec<[f64; 3]>, Error> {
        let mut sites = cast_vec(self.steps.download(sites)?);
        self.solid.periodic().inspect(|lattice| lattice.wrap_moved(&mut sites, self.start));
        Ok(sites)
    }

    fn is_small(&self, squared_moves: f64, totals: &Totals) -> bool {
        (squared_moves / totals.cells).sqrt()
            < self.options.tolerance * (self.solid.volume() / totals.cells).cbrt()
    }
}
