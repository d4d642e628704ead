//! `gpuvision lanecc`.

mod args;
mod lanes;
mod table;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use gpuvision_formats::image::{self, Image};
use gpuvision_formats::labels;
use gpuvision_formats::volume::Geometry;
use gpuvision_lanecc::{Component, Device, Labeler, Labeling, Road, Samples};
use gpuvision_preview::pen;
use ndarray::Axis;
use serde_json::json;

pub(super) use self::args::Args;
use self::lanes::Lanes;
use crate::console::{Console, counted};
use crate::failure::About;
use crate::job::{Done, Job, Summary};
use crate::memory::Needs;
use crate::output::{Output, format_of};

#[derive(Clone, Copy)]
enum Product {
    Table(gpuvision_formats::table::Format),
    Labels(labels::Format),
    Outlines,
    Lanes(lanes::Format),
    Preview,
}

struct Lanecc<'a> {
    args: &'a Args,
    lanes: Lanes,
    outputs: Vec<Output<Product>>,
}

struct Found {
    labeling: Labeling,
    road: Option<Road>,
    run_time: Duration,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let lanes = args.lanes.resolve()?;
    let mut outputs: Vec<_> = lanes.outputs(Product::Lanes).collect();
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
    args.table.add_to(&mut outputs, &args.run, &table::COLUMNS, Product::Table)?;
    crate::runner::run(&Lanecc { args, lanes, outputs }, args.batch.resolve()?, &args.run)
}

impl Job for Lanecc<'_> {
    type Product = Product;
    type Input = Image;
    type Engine = Labeler;
    type Outcome = Found;

    fn outputs(&self, _input: &Path) -> Vec<Output<Product>> {
        self.outputs.clone()
    }

    fn companions(&self, _input: &Path) -> Vec<PathBuf> {
        self.args.lanes.homography.iter().cloned().collect()
    }

    fn read(&self, path: &Path) -> Result<Image> {
        image::read(path).about(path)
    }

    fn core_seconds(&self, mask: &Image) -> f64 {
        let (height, width, _) = mask.samples.dim();
        5e-10 * (height * width) as f64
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

    fn compute(&self, labeler: &mut Labeler, mask: &Image, _console: &Console) -> Result<Found> {
        let started = Instant::now();
        let labeling = labeler.run(&mask.samples, &self.args.options(mask))?;
        let road = self.args.lanes.are_wanted().then(|| labeling.lanes(&self.lanes.options));
        let road = road.transpose().map_err(|error| anyhow!("{error}; see --frame-size"))?;
        Ok(Found { labeling, road, run_time: started.elapsed() })
    }

    fn write(
        &self,
        product: Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        let Done { path, input: mask, outcome: Found { labeling: found, road, run_time } } = done;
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
            Product::Lanes(format) => {
                let road = road.as_ref().context("no lanes were asked for")?;
                self.lanes.write(out, format, path, road, *run_time)?;
            }
            Product::Preview => {
                let boxes = found.components.iter().map(Component::bounds);
                let mut picture = gpuvision_preview::labels::boxed(labels()?, boxes);
                for lane in road.iter().flat_map(|road| &road.lanes) {
                    pen::polyline(&mut picture, &lane.path, [255; 3]);
                }
                image::write_png(out, picture.view())?;
            }
        }
        Ok(())
    }

    fn summary(&self, done: &Done<Self>) -> Summary {
        let Found { labeling, road, .. } = &done.outcome;
        let components = labeling.components.len();
        let lanes = road.as_ref().map(|road| road.lanes.len());
        let and_lanes = lanes.map(|lanes| format!(" and {}", counted(lanes, "lane")));
        Summary {
            found: counted(components, "component") + &and_lanes.unwrap_or_default(),
            warnings: self.warnings(&done.input, labeling),
            figures: json!({ "components": components, "lanes": lanes }),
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
            (percent > 50.0).then(|| {
                let remedy = if has_threshold {
                    "a share is written as in --threshold 50%"
                } else {
                    "see --background"
                };
                format!("{percent:.0}% of the image is foreground; {remedy}")
            }),
            (has_threshold && percent == 0.0).then(|| "no value reaches the threshold".to_owned()),
            (is_float && mask.samples.dim().2 == 2).then(|| {
                "the second channel counts as opacity; save one class's map alone".to_owned()
            }),
        ];
        warnings.into_iter().flatten().collect()
    }
}
