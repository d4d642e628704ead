//! `gpuvision lloyd`.

mod args;
mod input;
mod snapshots;
mod tables;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use gpuvision_batch::Pattern;
use gpuvision_formats::{image, mesh, points, polygons, table};
use gpuvision_lloyd::{Device, Diagram, Progress, Relaxation, Relaxer};
use serde_json::json;

pub(super) use self::args::Args;
use self::input::Input;
use self::snapshots::Snapshots;
use self::tables::{CELL_COLUMNS, NEIGHBOR_COLUMNS, TRACE_COLUMNS, TraceRow};
use crate::args::Inputs;
use crate::console::{Console, counted};
use crate::job::{Done, Job, Summary};
use crate::memory::Needs;
use crate::output::{Output, check_format_is_used, format_of, main_paths};

/// Rounding stays under this, unless sites lie very far from the mesh.
const USUAL_VOLUME_ERROR: f64 = 1e-10;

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
    trace: Vec<TraceRow>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut outputs = Vec::new();
    if let Some(path) = &args.table {
        outputs.push(Output::table(path, None, &CELL_COLUMNS, Product::Table)?);
    }
    if let Some(path) = &args.cells {
        outputs.push(Output::file(
            path,
            Product::Cells(format_of(path, polygons::Format::EXTENSIONS, "vtu")?),
        ));
    }
    if let Some(path) = &args.neighbors {
        outputs.push(Output::table(path, None, &NEIGHBOR_COLUMNS, Product::Neighbors)?);
    }
    if let Some(path) = &args.preview {
        outputs.push(Output::preview(path, Product::Preview)?);
    }
    if let Some(path) = &args.trace {
        outputs.push(Output::table(path, None, &TRACE_COLUMNS, Product::Trace)?);
    }
    let paths = main_paths(&args.output, "-", args.run.paths_with(&outputs));
    check_format_is_used(args.format.as_deref(), &paths)?;
    for (place, path) in paths.iter().enumerate() {
        let on_stream = args.format.as_deref().unwrap_or("xyz");
        let format = format_of(path, points::Format::EXTENSIONS, on_stream)?;
        outputs.insert(place, Output::file(path, Product::Sites(format)));
    }

    let for_mesh = |path: &Path| Pattern::from(path).for_input(&args.mesh);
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
    type Engine = Relaxer;
    type Outcome = Outcome;

    const FINISHES_ON_SIGNAL: bool = true;

    fn outputs(&self, _mesh: &Path) -> Vec<Output<Product>> {
        self.outputs.clone()
    }

    fn companions(&self, _mesh: &Path) -> Vec<PathBuf> {
        files_read(self.args)
    }

    fn read(&self, _mesh: &Path) -> Result<Input> {
        input::read(self.args)
    }

    fn core_seconds(&self, input: &Input) -> f64 {
        (f64::from(input.options.iterations) + 1.0)
            * (50e-6 * input.sites.len() as f64 + 6e-6 * input.tets as f64)
    }

    fn memory(&self, input: &Input) -> Needs {
        input::memory(input.sites.len(), self.args.method)
    }

    fn open(device: Device) -> Result<Relaxer> {
        Ok(Relaxer::new(device)?)
    }

    fn compute(&self, relaxer: &mut Relaxer, input: &Input, console: &Console) -> Result<Outcome> {
        let (started, mut trace, mut written) = (Instant::now(), Vec::new(), Ok(()));
        let relaxed =
            relaxer.run_with_progress(&input.solid, &input.sites, &input.options, |progress| {
                let Progress { iteration, energy, rms_move, sites, .. } = progress;
                trace.push([
                    iteration.into(),
                    energy.into(),
                    rms_move.into(),
                    started.elapsed().as_secs_f64().into(),
                ]);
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
            Product::Table(format) => tables::write_cells(out, format, relaxed)?,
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
            Product::Neighbors(format) => {
                tables::write_neighbors(out, format, &diagram(&relaxed.sites)?.neighbors())?
            }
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
            Product::Trace(format) => tables::write_trace(out, format, trace)?,
        }
        Ok(())
    }

    fn summary(&self, done: &Done<Self>) -> Summary {
        let Relaxation {
            ref sites,
            iterations,
            converged,
            energy,
            empty_cells,
            outside_sites,
            volume_error,
            ..
        } = done.outcome.relaxed;
        let verdict = if converged { ", converged" } else { "" };
        let found = format!(
            "{} after {}{verdict}, energy {energy:.6e}",
            counted(sites.len(), "site"),
            counted(iterations as usize, "iteration")
        );
        let massless = done
            .outcome
            .relaxed
            .cells
            .iter()
            .filter(|cell| cell.volume > 0.0 && cell.centroid.is_none())
            .count();
        let warnings = [
            (massless > 0).then(|| {
                format!(
                    "{} where the density is 0, whose sites cannot move",
                    counted(massless, "cell")
                )
            }),
            (empty_cells > 0).then(|| {
                format!("{}, whose sites cannot move", counted(empty_cells, "empty cell"))
            }),
            (outside_sites > 0 && iterations > 0).then(|| {
                format!(
                    "{} ended outside the mesh; see --keep-inside",
                    counted(outside_sites, "site")
                )
            }),
            (volume_error > USUAL_VOLUME_ERROR).then(|| {
                format!("the cells' volume differs from the mesh's by {volume_error:.1e} of it")
            }),
        ];
        let figures = json!({
            "sites": sites.len(), "iterations": iterations, "converged": converged, "energy": energy,
            "empty_cells": empty_cells, "volume_error": volume_error,
        });
        Summary { found, warnings: warnings.into_iter().flatten().collect(), figures }
    }
}
