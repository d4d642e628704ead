//! The files that `gpuvision lloyd` writes.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use gpuvision_cuda::DeviceArray;
use gpuvision_formats::table::{self, Origin};
use gpuvision_formats::volume::Geometry;
use gpuvision_formats::{image, labels, lines, points, polygons};
use gpuvision_interface::Table;
use gpuvision_lloyd::front::{self, Cells, Pairs, TRACE_COLUMNS, Trace};
use gpuvision_lloyd::{Diagram, Edges, Error, Labels, Polyhedra, Relaxation, Surfaces};

use super::Args;
use super::carried::Carried;
use super::input::Input;
use crate::failure::Usage;
use crate::output::{Output, check_format_is_used, format_of, main_paths};

/// The longer side of each half of the preview.
const PREVIEW_PIXELS: usize = 640;

#[derive(Clone, Copy)]
pub(super) enum Product {
    Sites(points::Format),
    Table(table::Format),
    Cells(polygons::Format),
    Polyhedra,
    Edges(lines::Format),
    Labels(labels::Format),
    Neighbors(table::Format),
    Trace(table::Format),
    Preview,
}

pub(super) fn outputs(args: &Args) -> Result<Vec<Output<Product>>> {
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
    if let Some(path) = &args.polyhedra {
        outputs.push(Output::file(path, format_of(path, &[("vtu", Product::Polyhedra)], "vtu")?));
    }
    if let Some(path) = &args.edges {
        outputs.push(Output::file(
            path,
            Product::Edges(format_of(path, lines::Format::EXTENSIONS, "vtu")?),
        ));
    }
    if let Some(path) = &args.labels {
        outputs.push(Output::labels(path, "nii.gz", Product::Labels)?);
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

/// All that the files of one frame are made from.
pub(super) struct Results<'a> {
    pub(super) frame: Option<usize>,
    pub(super) input: &'a Input,
    pub(super) outcome: &'a Outcome,
}

impl<'a> Results<'a> {
    pub(super) fn header_of(&self, product: Product) -> Option<Vec<u8>> {
        let of = |format, table: &dyn Table| table::header(format, self.origin(), &table.columns());
        match product {
            Product::Table(format) => Some(of(format, &self.cells())),
            Product::Neighbors(format) => Some(of(format, &self.pairs())),
            _ => None,
        }
    }

    pub(super) fn write(&self, product: Product, out: &mut (dyn Write + Send)) -> Result<()> {
        let (Outcome { relaxed, trace, .. }, origin) = (self.outcome, self.origin());
        match product {
            Product::Sites(format) => points::write(out, format, &relaxed.sites)?,
            Product::Table(format) => table::write_rows(out, format, origin, &self.cells())?,
            Product::Neighbors(format) => table::write_rows(out, format, origin, &self.pairs())?,
            Product::Trace(format) => table::write_rows(out, format, origin, trace)?,
            Product::Cells(format) => {
                let Surfaces { points, corners, ends, sites, .. } =
                    self.last_diagram()?.surfaces()?;
                polygons::write(out, format, &points, &corners, &ends, &sites)?;
            }
            Product::Polyhedra => {
                let Polyhedra { points, corners, polygon_ends, cell_ends, sites, .. } =
                    self.last_diagram()?.polyhedra()?;
                polygons::write_polyhedra(
                    out,
                    &points,
                    &corners,
                    &polygon_ends,
                    &cell_ends,
                    &sites,
                )?;
            }
            Product::Edges(format) => {
                let Edges { points, segments, .. } = self.last_diagram()?.edges()?;
                lines::write(out, format, &points, &segments)?;
            }
            Product::Labels(format) => {
                let (values, geometry) = self.labels()?;
                crate::labels::write(out, format, values, values.dim(), &geometry)?;
            }
            Product::Preview => {
                let [start, end] = [self.first_diagram()?, self.last_diagram()?]
                    .map(|it| it.section(PREVIEW_PIXELS));
                let both =
                    gpuvision_preview::labels::outlined_in_a_row(&[start.view(), end.view()]);
                image::write_png(out, both.view())?;
            }
        }
        Ok(())
    }

    pub(super) fn labels(&self) -> Result<(&'a DeviceArray<u32>, Geometry)> {
        let Labels { values, first_centre, voxel, .. } =
            self.outcome.labels.as_ref().context("there are no labels")?;
        Ok((values, Geometry::placed(*first_centre, *voxel)))
    }

    fn origin(&self) -> Origin<'static> {
        Origin { file: None, frame: self.frame }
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
        let Input { solid, sites, options, .. } = self.input;
        Diagram::new(solid, sites, options.weights.as_deref())
    }

    fn last_diagram(&self) -> Result<Diagram<'_>, Error> {
        let Outcome { relaxed, .. } = self.outcome;
        Diagram::new(
            &self.input.solid,
            &relaxed.sites,
            front::final_weights(relaxed, &self.input.options),
        )
    }
}

pub(super) struct Outcome {
    pub(super) relaxed: Relaxation,
    pub(super) trace: Trace,
    pub(super) labels: Option<Labels>,
}
