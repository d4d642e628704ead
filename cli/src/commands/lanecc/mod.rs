//! `gpuvision lanecc`.

mod args;
mod lanes;
mod outlines;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use gpuvision_formats::volume::{self, Geometry, Selection};
use gpuvision_formats::{image, labels, table};
use gpuvision_interface::{Cost, Table, as_flags, counted};
use gpuvision_lanecc::front::{self, BodyTable, Components, Form};
use gpuvision_lanecc::{
    Bodies, Component, Device, DeviceArray, Error, Foreground, Labeler, Labeling, Options, Road,
    View,
};
use gpuvision_preview::pen;
use gpuvision_samples::{Dim, Sample, with_samples};
use ndarray::{Array3, Axis};
use serde_json::json;

pub(super) use self::args::Args;
use self::lanes::Lanes;
use crate::console::Console;
use crate::failure::{About, flagged};
use crate::job::{Done, Job, Summary};
use crate::output::{Output, format_of};
use crate::volumes;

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
    image: image::Image,
    form: Form,
    geometry: Geometry,
    options: Options,
}

impl Mask {
    /// The lengths of z, y and x.
    fn dim(&self) -> Dim {
        let dim @ (height, width, _) = self.image.samples.dim();
        if self.form == Form::Volume { dim } else { (1, height, width) }
    }
}

enum Found {
    Picture { labeling: Box<Labeling<DeviceArray<u32>>>, road: Option<Road>, run_time: Duration },
    Volume(Bodies),
}

impl Found {
    fn labels(&self) -> Result<&DeviceArray<u32>> {
        let labels = match self {
            Self::Picture { labeling, .. } => &labeling.labels,
            Self::Volume(bodies) => &bodies.labels,
        };
        labels.as_ref().context("no labels were asked for")
    }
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

    fn companions(&self, input: &Path) -> Vec<PathBuf> {
        volumes::companions(input, self.args.lanes.homography.iter().cloned().collect())
    }

    fn read(&self, path: &Path) -> Result<Mask> {
        let selection = Selection { frame: self.args.frame, channel: self.args.channel };
        let volume::Mask { image, is_volume, has_colour_codes, geometry } =
            volume::read_mask(path, selection).about(path)?;
        let form = if is_volume { Form::Volume } else { Form::Picture };
        let options = self.args.options(form, image.full_scale).map_err(flagged).about(path)?;
        ensure!(
            !(has_colour_codes && matches!(options.foreground, Foreground::AtLeast(_))),
            "{}: a stack of colours needs --channel for a --threshold",
            path.display()
        );
        let mask = Mask { image, form, geometry, options };
        for Output { pattern, product, .. } in self.outputs.iter().filter(|_| is_volume) {
            let format = if let Product::Labels(format) = *product { Some(format) } else { None };
            volumes::check_output(&pattern.for_input(path), format, path, mask.dim().0)?;
        }
        Ok(mask)
    }

    fn cost(&self, mask: &Mask) -> Cost {
        front::cost(&(&mask.image.samples).into(), mask.form, &mask.options)
    }

    fn compute(&self, device: Device, mask: &Mask, _console: &Console) -> Result<Found> {
        let (mut labeler, started) = (Labeler::new(device)?, Instant::now());
        let needs_all = self.outputs.iter().any(|output| match output.product {
            Product::Labels(format) => !format.is_sequential(),
            product => matches!(product, Product::Preview),
        });
        let settle =
            |labels: &mut _| crate::labels::settle(labels, self.cost(mask).needs, needs_all);
        let view = View::from(&mask.image.samples);
        if mask.form == Form::Volume {
            let mut bodies = match labeler.run_volume(&view, &mask.options) {
                Err(Error::Volume(cause)) => return Err(flagged(cause)),
                outcome => outcome?,
            };
            bodies.labels.iter_mut().try_for_each(settle)?;
            return Ok(Found::Volume(bodies));
        }
        let mut labeling = Box::new(labeler.run_view(&view, &mask.options)?);
        labeling.labels.iter_mut().try_for_each(settle)?;
        let road = self.args.lanes.are_wanted().then(|| labeling.lanes(&self.lanes.options));
        let road = road.transpose().map_err(|error| anyhow!("{error}; see --frame-size"))?;
        Ok(Found::Picture { labeling, road, run_time: started.elapsed() })
    }

    fn header(&self, product: Product, done: &Done<Self>) -> Option<Vec<u8>> {
        let (Product::Table(format), Form::Volume) = (product, done.input.form) else {
            return None;
        };
        Some(table::header(format, true, front::VOLUME_COLUMNS))
    }

    fn write(
        &self,
        product: Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        let Done { path, input: mask, outcome: found } = done;
        match (product, found) {
            (Product::Table(format), _) => {
                let table: &dyn Table = match found {
                    Found::Picture { labeling, .. } => {
                        &Components(&mask.image.samples, &labeling.components)
                    }
                    Found::Volume(found) => &BodyTable(&mask.image.samples, &found.bodies),
                };
                table::write_rows(out, format, Some(&path.to_string_lossy()), table)?;
            }
            (Product::Labels(format), _) => {
                crate::labels::write(out, format, found.labels()?, mask.dim(), &mask.geometry)?
            }
            (Product::Preview, _) => image::write_png(out, preview(mask, found)?.view())?,
            (Product::Outlines, Found::Picture { labeling, .. }) => {
                let outlines = labeling.outlines().context("no runs were asked for")?;
                outlines::write(out, path, &labeling.components, &outlines)?;
            }
            (Product::Lanes(format), Found::Picture { road: Some(road), run_time, .. }) => {
                self.lanes.write(out, format, path, road, *run_time)?;
            }
            (Product::Outlines | Product::Lanes(_), _) => {
                bail!("only a picture has outlines and lanes")
            }
        }
        Ok(())
    }

    fn summary(&self, done: &Done<Self>) -> Summary {
        let (components, share, lanes) = match &done.outcome {
            Found::Picture { labeling, road, .. } => (
                labeling.count,
                labeling.foreground_share,
                road.as_ref().map(|road| road.lanes.len()),
            ),
            Found::Volume(found) => (found.count, found.foreground_share, None),
        };
        let and_lanes = lanes.map(|lanes| format!(" and {}", counted(lanes, "lane")));
        let Mask { image, form, geometry, options } = &done.input;
        let warnings =
            front::warnings(&(&image.samples).into(), *form, image.lossy, options, share);
        let caveats = self.outputs.iter().filter_map(|output| {
            let Product::Labels(format) = output.product else { return None };
            volumes::caveat(&output.pattern.for_input(done.path), format, geometry)
        });
        Summary {
            found: counted(components as usize, "component") + &and_lanes.unwrap_or_default(),
            warnings: warnings.iter().map(|warning| as_flags(warning)).chain(caveats).collect(),
            figures: json!({ "components": components, "lanes": lanes }),
        }
    }
}

fn preview(mask: &Mask, found: &Found) -> Result<Array3<u8>> {
    let labels =
        crate::labels::whole(found.labels()?, mask.dim()).context("the labels are on the GPU")?;
    let Found::Picture { labeling, road, .. } = found else {
        let value =
            |voxel: [usize; 3]| with_samples!(&mask.image.samples, array => array[voxel].to_f64());
        return Ok(gpuvision_preview::slices::orthogonal(labels, value, mask.geometry.spacing()));
    };
    let boxes = labeling.components.iter().map(Component::bounds);
    let mut picture = gpuvision_preview::labels::boxed(labels.remove_axis(Axis(0)), boxes);
    for lane in road.iter().flat_map(|road| &road.lanes) {
        pen::polyline(&mut picture, &lane.path, [255; 3]);
    }
    Ok(picture)
}
