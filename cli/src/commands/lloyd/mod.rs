//! `gpuvision lloyd`.

mod args;
mod input;
mod snapshots;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use gpuvision_batch::{Item, Pattern};
use gpuvision_formats::table::Origin;
use gpuvision_formats::{image, mesh, points, polygons, table};
use gpuvision_interface::{Cost, as_flags, counted};
use gpuvision_lloyd::front::{
    self, CELL_COLUMNS, Cells, NEIGHBOR_COLUMNS, Pairs, TRACE_COLUMNS, Trace,
};
use gpuvision_lloyd::{Device, Diagram, Progress, Relaxation, Relaxer};
use serde_json::json;

pub(super) use self::args::Args;
use self::input::Input;
use self::snapshots::Snapshots;
use crate::args::Inputs;
use crate::console::Console;
use crate::failure::Usage;
use crate::job::{Done, Job, Summary};
use crate::output::{Output, check_format_is_used, format_of, main_paths};
use crate::reading::Source;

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
    args: &'a Args,
    outputs: Vec<Output<Product>>,
    snapshots: Option<Snapshots>,
}

struct Outcome {
    relaxed: Relaxation,
    trace: Trace,
}

pub(super) fn run(args: &Args) -> Result<()> {
    front::check(&args.options(None), args.count).map_err(Usage::mistake)?;
    let mut outputs = Vec::new();
    if let Some(path) = &args.table {
        outputs.push(Output::table(path, None, Origin::default(), CELL_COLUMNS, Product::Table)?);
    }
    if let Some(path) = &args.cells {
        outputs.push(Output::file(
            path,
            Product::Cells(format_of(path, polygons::Format::EXTENSIONS, "vtu")?),
        ));
    }
    if let Some(path) = &args.neighbors {
        outputs.push(Output::table(
            path,
            None,
            Origin::default(),
            NEIGHBOR_COLUMNS,
            Product::Neighbors,
        )?);
    }
    if let Some(path) = &args.preview {
        outputs.push(Output::preview(path, Product::Preview)?);
    }
    if let Some(path) = &args.trace {
        outputs.push(Output::table(path, None, Origin::default(), TRACE_COLUMNS, Product::Trace)?);
    }
    let paths = main_paths(&args.output, "-", args.run.paths_with(&outputs));
    check_format_is_used(args.format.as_deref(), &paths)?;
    for (place, path) in paths.iter().enumerate() {
        let on_stream = args.format.as_deref().unwrap_or("xyz");
        let format = format_of(path, points::Format::EXTENSIONS, on_stream)?;
        outputs.insert(place, Output::file(path, Product::Sites(format)));
    }

    let for_mesh = |path: &Path| Pattern::from(path).of(&args.mesh);
    let written: Vec<PathBuf> = args.run.paths_with(&outputs).map(for_mesh).collect();
    let snapshots = args.snapshots.as_deref().map(for_mesh);
    let snapshots =
        snapshots.map(|it| Snapshots::new(&it, &files_read(args), &written)).transpose()?;
    crate::runner::run(&Lloyd { args, outputs, snapshots }, Inputs::single(&args.mesh), &args.run)
}

fn files_read(args: &Args) -> Vec<PathBuf> {
    let named =
        [&args.sites, &args.weights, &args.density].into_iter().flatten().chain([&args.mesh]);
    named.cloned().chain(mesh::companions(&args.mesh)).collect()
}

impl Job for Lloyd<'_> {
    type Product = Product;
    type Input = Input;
    type Outcome = Outcome;

    const FINISHES_ON_SIGNAL: bool = true;

    fn outputs(&self, _item: Item) -> Vec<Output<Product>> {
        self.outputs.clone()
    }

    fn companions(&self, _mesh: Item) -> Vec<PathBuf> {
        files_read(self.args)
    }

    fn read(&self, _mesh: Source) -> Result<Input> {
        input::read(self.args)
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
            })?;
        written.map(|()| Outcome { relaxed, trace })
    }

    fn write(
        &self,
        product: Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        let Outcome { relaxed, trace } = &done.outcome;
        let diagram =
            |sites| Diagram::new(&done.input.solid, sites, done.input.options.weights.as_deref());
        match product {
            Product::Sites(format) => points::write(out, format, &relaxed.sites)?,
            Product::Table(format) => {
                table::write_rows(out, format, Origin::default(), &Cells(relaxed))?
            }
            Product::Cells(format) => {
                let cells = diagram(&relaxed.sites)?.surfaces()?;
                polygons::write(
                    out,
                    format,
                    &cells.points,
                    &cells.corners,
                    &cells.ends,
                    &cells.sites,
                )?;
            }
            Product::Neighbors(format) => table::write_rows(
                out,
                format,
                Origin::default(),
                &Pairs(&diagram(&relaxed.sites)?.neighbors()),
            )?,
            Product::Preview => {
                let (start, end) = (
                    diagram(&done.input.sites)?.section(PREVIEW_PIXELS),
                    diagram(&relaxed.sites)?.section(PREVIEW_PIXELS),
                );
                image::write_png(
                    out,
                    gpuvision_preview::labels::outlined_in_a_row(&[start.view(), end.view()])
                        .view(),
                )?;
            }
            Product::Trace(format) => table::write_rows(out, format, Origin::default(), trace)?,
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
        let warnings =
            front::warnings(&done.outcome.relaxed).iter().map(|it| as_flags(it)).collect();
        let figures = json!({
            "sites": sites.len(), "iterations": iterations, "converged": converged, "energy": energy,
            "empty_cells": empty_cells, "volume_error": volume_error,
        });
        Summary { found, warnings, figures }
    }
}
