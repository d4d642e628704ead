//! `gpuvision lloyd`.

mod args;
mod carried;
mod input;
mod products;
mod request;
mod snapshots;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use gpuvision_batch::{FolderSink, Item};
use gpuvision_interface::{Cost, as_flags, counted};
use gpuvision_lloyd::front::{self, Trace};
use gpuvision_lloyd::{Device, Error, Labels, Progress, Relaxation, Relaxer};
use serde_json::json;

pub(super) use self::args::Args;
use self::input::{Input, Shared};
use self::products::{Outcome, Product, Results, outputs};
use self::request::Request;
use self::snapshots::Snapshots;
use crate::args::Inputs;
use crate::console::Console;
use crate::failure::flagged;
use crate::job::{Done, Job, Summary};
use crate::output::Output;
use crate::reading::{Reading, Source};

struct Lloyd<'a> {
    request: Request<'a>,
    /// With frames, how they are found, and the files that are read once for all.
    trajectory: Option<(Reading, Shared)>,
    outputs: Vec<Output<Product>>,
    snapshots: Option<Snapshots>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let (request, outputs) = (Request::new(args)?, outputs(args)?);
    let name = request.name();
    let snapshots = args.snapshots.as_deref().map(|pattern| {
        Snapshots::new(pattern, name, &request.files(), args.run.paths_with(&outputs))
    });
    let snapshots = snapshots.transpose()?;
    let trajectory = args.frames.map(|frames| {
        let reading = Reading::of_atoms(frames, request.wanted.clone());
        request.read_shared().map(|shared| (reading, shared))
    });
    let job = Lloyd { trajectory: trajectory.transpose()?, request, outputs, snapshots };
    crate::runner::run(&job, Inputs::single(name), &args.run)
}

fn results<'a>(done: &'a Done<Lloyd>) -> Results<'a> {
    Results { frame: done.item.frame(), input: &done.input, outcome: &done.outcome }
}

impl Job for Lloyd<'_> {
    type Product = Product;
    type Input = Input;
    type Outcome = Outcome;

    const FINISHES_ON_SIGNAL: bool = true;

    fn outputs(&self, _item: Item) -> Vec<Output<Product>> {
        self.outputs.clone()
    }

    fn reading(&self) -> Option<&Reading> {
        self.trajectory.as_ref().map(|(reading, _)| reading)
    }

    fn companions(&self, _item: Item) -> Vec<PathBuf> {
        self.request.files()
    }

    fn read(&self, source: Source) -> Result<Input> {
        let shared = self.trajectory.as_ref().map(|(_, shared)| Ok(shared.clone()));
        self.request.read(source, shared.unwrap_or_else(|| self.request.read_shared())?)
    }

    fn cost(&self, input: &Input) -> Cost {
        input.cost
    }

    fn compute(&self, device: Device, input: &Input, console: &Console) -> Result<Outcome> {
        let mut relaxer = Relaxer::new(device)?;
        let (started, mut trace, mut written) = (Instant::now(), Trace::default(), Ok(()));
        let relaxed =
            relaxer.run_with_progress(&input.solid, &input.sites, &input.options, |progress| {
                let Progress { iteration, energy, sites, .. } = progress;
                if !progress.is_repeated {
                    trace.push(progress, started.elapsed().as_secs_f64());
                }
                if let (Some(snapshots), Some(sites), 1..) = (&self.snapshots, sites, iteration) {
                    written = snapshots.write(iteration, sites);
                }
                if written.is_err() {
                    return ControlFlow::Break(());
                }
                console.progress(
                    iteration.into(),
                    input.options.iterations.into(),
                    format!("energy {energy:.6e}"),
                )
            });
        let relaxed = relaxed.map_err(|error| match error {
            Error::Device(_) => error.into(),
            _ => flagged(error),
        })?;
        written?;
        let (voxel, weights) =
            (self.request.args.voxel, front::final_weights(&relaxed, &input.options));
        let labels = voxel.map(|side| relaxer.label(&input.solid, &relaxed.sites, weights, side));
        let mut labels = labels.transpose()?;
        if let Some(Labels { values, .. }) = &mut labels {
            crate::labels::settle(values, input.cost.needs, true)?;
        }
        Ok(Outcome { relaxed, trace, labels })
    }

    fn header(&self, product: Product, done: &Done<Self>) -> Option<Vec<u8>> {
        results(done).header_of(product)
    }

    fn write(
        &self,
        product: Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        results(done).write(product, out)
    }

    fn write_zarr(&self, done: &Done<Self>, out: &FolderSink) -> Result<()> {
        let (values, geometry) = results(done).labels()?;
        crate::labels::write_zarr(out, values, values.dim(), &geometry)
    }

    fn summary(&self, done: &Done<Self>) -> Summary {
        let Relaxation {
            ref sites, iterations, converged, energy, empty_cells, volume_error, ..
        } = done.outcome.relaxed;
        let verdict = if converged { ", converged" } else { "" };
        let found = format!(
            "{} after {}{verdict}, energy {energy:.6e}",
            counted(sites.len(), "site"),
            counted(iterations as usize, "iteration")
        );
        let warnings = front::warnings(&done.outcome.relaxed, &done.input.solid);
        let unused = done.input.has_unused_box.then_some("the sites' box is unused beside a mesh");
        let warnings = warnings.iter().map(String::as_str).chain(unused).map(as_flags).collect();
        let figures = json!({
            "sites": sites.len(), "iterations": iterations, "converged": converged, "energy": energy,
            "empty_cells": empty_cells, "volume_error": volume_error,
        });
        Summary { found, warnings, figures }
    }
}
