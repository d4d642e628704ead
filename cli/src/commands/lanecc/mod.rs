//! `gpuvision lanecc`.

mod args;
mod table;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use gpuvision_formats::image::{self, Image};
use gpuvision_formats::labels;
use gpuvision_formats::volume::Geometry;
use gpuvision_lanecc::{Component, Device, Error, Labeler, Labeling, Samples};
use ndarray::Axis;
use serde_json::json;

pub(super) use self::args::Args;
use crate::console::{Console, counted};
use crate::failure::{About, Usage};
use crate::job::{Done, Job, Summary};
use crate::memory::Needs;
use crate::output::{Output, format_of};

#[derive(Clone, Copy)]
enum Product {
    Table(gpuvision_formats::table::Format),
    Labels(labels::Format),
    Outlines,
    Preview,
}

struct Lanecc<'a> {
    args: &'a Args,
    outputs: Vec<Output<Product>>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut outputs = args.table.outputs(&table::COLUMNS, Product::Table)?;
    if let Some(path) = &args.labels {
        let format = format_of(path, labels::Format::EXTENSIONS, "npy")?;
        outputs.push(Output::file(path, Product::Labels(format)));
    }
    if let Some(path) = &args.outlines {
        format_of(path, &[("jsonl", ())], "jsonl")?;
        outputs.push(Output::rows(path, Product::Outlines, Vec::new()));
    }
    if let Some(path) = &args.preview {
        outputs.push(Output::preview(path, Product::Preview)?);
    }
    crate::runner::run(&Lanecc { args, outputs }, args.batch.resolve()?, &args.run)
}

impl Job for Lanecc<'_> {
    type Product = Product;
    type Input = Image;
    type Engine = Labeler;
    type Outcome = Labeling;

    fn outputs(&self, _input: &Path) -> Vec<Output<Product>> {
        self.outputs.clone()
    }

    fn read(&self, path: &Path) -> Result<Image> {
        image::read(path).about(path)
    }

    fn core_seconds(&self, mask: &Image) -> f64 {
        let (height, width, _) = mask.samples.dim();
        1e-9 * (height * width) as f64
    }

    /// The runs and the table come on top, and are not known before the work.
    fn memory(&self, mask: &Image) -> Needs {
        let (height, width, _) = mask.samples.dim();
        let pixels = (height * width) as u64;
        let labels = if self.args.options(mask).labels { 4 * pixels } else { 0 };
        Needs { on_cpu: labels, on_gpu: 4 * pixels, beside_gpu: labels }
    }

    fn open(device: Device) -> Result<Labeler> {
        Ok(Labeler::new(device)?)
    }

    fn compute(&self, labeler: &mut Labeler, mask: &Image, _console: &Console) -> Result<Labeling> {
        labeler.run(&mask.samples, &self.args.options(mask)).map_err(|error| match error {
            Error::Region(_) | Error::NoColours => Usage(error.to_string()).into(),
            _ => error.into(),
        })
    }

    fn write(
        &self,
        product: Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        let Done { path, input: mask, outcome: found } = done;
        let labels = || Some(found.labels.as_ref()?.view());
        let labels = || labels().context("no labels were asked for");
        match product {
            Product::Table(format) => {
                table::write_components(out, format, path, &mask.samples, &found.components)?
            }
            Product::Labels(format) => {
                labels::write(out, format, labels()?.insert_axis(Axis(0)), &Geometry::flat())?
            }
            Product::Outlines => {
                let outlines = found.outlines().context("no runs were asked for")?;
                table::write_outlines(out, path, &found.components, &outlines)?;
            }
            Product::Preview => {
                let boxes = found.components.iter().map(Component::bounds);
                let picture = gpuvision_preview::labels::boxed(labels()?, boxes);
                image::write_png(out, picture.view())?;
            }
        }
        Ok(())
    }

    fn summary(&self, done: &Done<Self>) -> Summary {
        let count = done.outcome.components.len();
        Summary {
            found: counted(count, "component"),
            warnings: self.warnings(&done.input, &done.outcome),
            figures: json!({ "components": count }),
        }
    }
}

impl Lanecc<'_> {
    fn warnings(&self, mask: &Image, found: &Labeling) -> Vec<String> {
        let has_threshold = self.args.threshold.is_some();
        let is_float = matches!(mask.samples, Samples::F32(_) | Samples::F64(_));
        let percent = 100.0 * found.foreground_share;
        let warnings = [
            (mask.lossy && !has_threshold).then(|| {
                "lossy compression leaves specks that count as foreground; see --threshold"
                    .to_owned()
            }),
            (is_float && !has_threshold).then(|| {
                "in this map of floats, even the faintest value is foreground; see --threshold"
                    .to_owned()
            }),
            (percent > 50.0)
                .then(|| format!("{percent:.0}% of the image is foreground; see --background")),
        ];
        warnings.into_iter().flatten().collect()
    }
}
