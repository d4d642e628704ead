//! `gpuvision lanecc`.

mod args;
mod lanes;
mod outlines;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use gpuvision_formats::image::{self, Image};
use gpuvision_formats::volume::Geometry;
use gpuvision_formats::{labels, table};
use gpuvision_interface::{Cost, as_flags, counted};
use gpuvision_lanecc::front::{self, Components};
use gpuvision_lanecc::{Component, Device, DeviceArray, Labeler, Labeling, Options, Road};
use gpuvision_preview::pen;
use ndarray::Axis;
use serde_json::json;

pub(super) use self::args::Args;
use self::lanes::Lanes;
use crate::console::Console;
use crate::failure::{About, Usage};
use crate::job::{Done, Job, Summary};
use crate::output::{Output, format_of};

#[derive(Clone, Copy)]
enum Product {
    Table(table::Format),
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

struct Mask {
    image: Image,
    options: Options,
}

struct Found {
    labeling: Labeling<DeviceArray<u32>>,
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
    args.table.add_to(&mut outputs, &args.run, front::COLUMNS, Product::Table)?;
    crate::runner::run(&Lanecc { args, lanes, outputs }, args.batch.resolve()?, &args.run)
}

impl Job for Lanecc<'_> {
    type Product = Product;
    type Input = Mask;
    type Outcome = Found;

    fn outputs(&self, _input: &Path) -> Vec<Output<Product>> {
        self.outputs.clone()
    }

    fn companions(&self, _input: &Path) -> Vec<PathBuf> {
        self.args.lanes.homography.iter().cloned().collect()
    }

    fn read(&self, path: &Path) -> Result<Mask> {
        let image = image::read(path).about(path)?;
        Ok(Mask { options: self.args.options(image.full_scale).map_err(Usage::mistake)?, image })
    }

    fn cost(&self, mask: &Mask) -> Cost {
        front::cost(&(&mask.image.samples).into(), &mask.options)
    }

    fn compute(&self, device: Device, mask: &Mask, _console: &Console) -> Result<Found> {
        let (mut labeler, started) = (Labeler::new(device)?, Instant::now());
        let mut labeling = labeler.run_view(&(&mask.image.samples).into(), &mask.options)?;
        if let Some(labels) = &mut labeling.labels {
            let needs_all = self.outputs.iter().any(|output| match output.product {
                Product::Labels(format) => !format.is_sequential(),
                product => matches!(product, Product::Preview),
            });
            crate::labels::settle(labels, self.cost(mask).needs, needs_all)?;
        }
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
        let (height, width, _) = mask.image.samples.dim();
        let labels = || found.labels.as_ref().context("no labels were asked for");
        match product {
            Product::Table(format) => {
                let components = Components(&mask.image.samples, &found.components);
                table::write_rows(out, format, Some(&path.to_string_lossy()), &components)?;
            }
            Product::Labels(format) => {
                crate::labels::write(out, format, labels()?, (1, height, width), &Geometry::flat())?
            }
            Product::Outlines => {
                let outlines = found.outlines().context("no runs were asked for")?;
                outlines::write(out, path, &found.components, &outlines)?;
            }
            Product::Lanes(format) => {
                let road = road.as_ref().context("no lanes were asked for")?;
                self.lanes.write(out, format, path, road, *run_time)?;
            }
            Product::Preview => {
                let boxes = found.components.iter().map(Component::bounds);
                let labels = crate::labels::whole(labels()?, (1, height, width));
                let labels = labels.context("the labels are on the GPU")?.remove_axis(Axis(0));
                let mut picture = gpuvision_preview::labels::boxed(labels, boxes);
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
        let Mask { image, options } = &done.input;
        let warnings = front::warnings(&(&image.samples).into(), image.lossy, options, labeling);
        Summary {
            found: counted(components, "component") + &and_lanes.unwrap_or_default(),
            warnings: warnings.iter().map(|warning| as_flags(warning)).collect(),
            figures: json!({ "components": components, "lanes": lanes }),
        }
    }
}
