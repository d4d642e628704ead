//! `gpuvision lloyd`.

mod args;
mod carried;
mod input;
mod request;
mod snapshots;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use gpuvision_batch::Item;
use gpuvision_formats::table::Origin;
use gpuvision_formats::{image, points, polygons, table};
use gpuvision_interface::{Cost, Table, as_flags, counted};
use gpuvision_lloyd::front::{self, Cells, Pairs, TRACE_COLUMNS, Trace};
use gpuvision_lloyd::{Device, Diagram, Error, Progress, Relaxation, Relaxer, Surfaces};
use serde_json::json;

pub(super) use self::args::Args;
use self::carried::Carried;
use self::input::{Input, Shared};
use self::request::Request;
use self::snapshots::Snapshots;
use crate::args::Inputs;
use crate::console::Console;
use crate::failure::{Usage, flagged};
use crate::job::{Done, Job, Summary};
use crate::output::{Output, check_format_is_used, format_of, main_paths};
use crate::reading::{Reading, Source};

/// The longer side of each half of the preview.
const PREVIEW_PIXELS: usize = 640;

#[derive(Clone, Copy)]
enum Product {
    Sites(points::Format),
    Table(table::Format),
    Cells(polygons::Format),
    Neighbors(table::Format),
    Trace(table::Format),
    Preview,
}

struct Lloyd<'a> {
    request: Request<'a>,
    /// With frames, how they are found, and the files that are read once for all.
    trajectory: Option<(Reading, Shared)>,
    outputs: Vec<Output<Product>>,
    snapshots: Option<Snapshots>,
}

struct Outcome {
    relaxed: Relaxation,
    trace: Trace,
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

fn outputs(args: &Args) -> Result<Vec<Output<Product>>> {
    let origin = Origin { file: None, frame: args.frames.map(|frames| frames.first) };
    let mut outputs = Vec::new();
    // The input decides on the columns of the first two.
    if let Some(path) = &args.table {
        outputs.push(Output::table(path, None, origin, &[], Product::Table)?);
    }
    if let Some(path) = &args.cells {
        let format = format_of(path, polygons::Format::EXTENSIONS, "vtu")?;
        outputs.push(Output::file(path, Product::Cells(format)));
    }
    if let Some(path) = &args.neighbors {
        outputs.push(Output::table(path, None, origin, &[], Product::Neighbors)?);
    }
    if let Some(path) = &args.preview {
        outputs.push(Output::preview(path, Product::Preview)?);
    }
    if let Some(path) = &args.trace {
        outputs.push(Output::table(path, None, origin, TRACE_COLUMNS, Product::Trace)?);
    }
    // Standard output could hold the sites of only one frame.
    let paths = match args.frames {
        Some(_) => args.output.clone(),
        None => main_paths(&args.output, "-", args.run.paths_with(&outputs)),
    };
    let advice = "--frames needs an output, such as --table FILE or -o 'sites/{frame}.xyz'";
    ensure!(!paths.is_empty() || args.run.paths_with(&outputs).count() > 0, Usage::of(advice));
    check_format_is_used(args.format.as_deref(), &paths)?;
    for (place, path) in paths.iter().enumerate() {
        let on_stream = args.format.as_deref().unwrap_or("xyz");
        let format = format_of(path, points::Format::EXTENSIONS, on_stream)?;
        outputs.insert(place, Output::file(path, Product::Sites(format)));
    }
    Ok(outputs)
}

impl Done<'_, Lloyd<'_>> {
    fn origin(&self) -> Origin<'static> {
        Origin { file: None, frame: self.item.frame() }
    }

    fn cells(&self) -> impl Table {
        let cells = Cells { relaxed: &self.outcome.relaxed, solid: &self.input.solid };
        Carried { cells, labels: &self.input.carried }
    }

    fn pairs(&self) -> impl Table {
        let walls = self.outcome.relaxed.neighbors.as_deref().unwrap_or_default();
        Pairs { walls, solid: &self.input.solid }
    }

    fn first_diagram(&self) -> Result<Diagram<'_>, Error> {
        let Input { solid, sites, options, .. } = &self.input;
        Diagram::new(solid, sites, options.weights.as_deref())
    }

    fn last_diagram(&self) -> Result<Diagram<'_>, Error> {
        let Relaxation { sites, weights, .. } = &self.outcome.relaxed;
        let weights = weights.as_ref().or(self.input.options.weights.as_ref());
        Diagram::new(&self.input.solid, sites, weights.map(Vec::as_slice))
    }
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
        front::cost(&input.solid, input.sites.len(), &input.options)
    }

    fn compute(&self, device: Device, input: &Input, console: &Console) -> Result<Outcome> {
        let mut relaxer = Relaxer::new(device)?;
        let (started, mut trace, mut written) = (Instant::now(), Trace::default(), Ok(()));
        let relaxed =
            relaxer.run_with_progress(&input.solid, &input.sites, &input.options, |progress| {
                let Progress { iteration, energy, sites, .. } = progress;
                trace.push(progress, started.elapsed().as_secs_f64());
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
        written.map(|()| Outcome { relaxed, trace })
    }

    fn header(&self, product: Product, done: &Done<Self>) -> Option<Vec<u8>> {
        let of = |format, table: &dyn Table| table::header(format, done.origin(), &table.columns());
        match product {
            Product::Table(format) => Some(of(format, &done.cells())),
            Product::Neighbors(format) => Some(of(format, &done.pairs())),
            _ => None,
        }
    }

    fn write(
        &self,
        product: Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        let (Outcome { relaxed, trace }, origin) = (&done.outcome, done.origin());
        match product {
            Product::Sites(format) => points::write(out, format, &relaxed.sites)?,
            Product::Table(format) => table::write_rows(out, format, origin, &done.cells())?,
            Product::Neighbors(format) => table::write_rows(out, format, origin, &done.pairs())?,
            Product::Trace(format) => table::write_rows(out, format, origin, trace)?,
            Product::Cells(format) => {
                let Surfaces { points, corners, ends, sites, .. } =
                    done.last_diagram()?.surfaces()?;
                polygons::write(out, format, &points, &corners, &ends, &sites)?;
            }
            Product::Preview => {
                let [start, end] = [done.first_diagram()?, done.last_diagram()?]
                    .map(|it| it.section(PREVIEW_PIXELS));
                let both =
                    gpuvision_preview::labels::outlined_in_a_row(&[start.view(), end.view()]);
                image::write_png(out, both.view())?;
            }
        }
        Ok(())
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
