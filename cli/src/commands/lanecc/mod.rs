//! `gpuvision lanecc`.

mod args;
mod lanes;
mod outlines;

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use gpuvision_batch::{FolderSink, Item};
use gpuvision_formats::volume::Geometry;
use gpuvision_formats::{Purpose, image, labels, table};
use gpuvision_interface::{Cost, Table, as_flags, counted};
use gpuvision_lanecc::front::{self, BodyTable, Components, Form};
use gpuvision_lanecc::{
    Bodies, Component, Device, DeviceArray, Error, Foreground, Labeler, Labeling, Options, Road,
    View,
};
use gpuvision_preview::pen;
use gpuvision_samples::{Dim, Sample, with_samples};
use ndarray::{Array3, Axis};
use rayon::prelude::*;
use serde_json::json;

pub(super) use self::args::Args;
use self::lanes::Lanes;
use crate::console::Console;
use crate::failure::{About, Usage, flagged};
use crate::job::{Done, Job, Summary};
use crate::output::{Output, format_of};
use crate::parts::InWhole;
use crate::reading::{Reading, Source};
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
    reading: Reading,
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
        outputs.push(Output::labels(path, "npy", Product::Labels)?);
    }
    if let Some(path) = &args.outlines {
        format_of(path, &[("jsonl", ())], "jsonl")?;
        outputs.push(Output::rows(path, Product::Outlines, Vec::new()));
    }
    if let Some(path) = &args.preview {
        outputs.push(Output::preview(path, Product::Preview)?);
    }
    args.table.add_to(
        &mut outputs,
        &args.run,
        args.frames.origin(),
        front::COLUMNS,
        Product::Table,
    )?;
    let part = args.part().map_err(Usage::mistake)?;
    let reading = Reading::new(&args.frames, args.channel, Purpose::Mask).of_part(part);
    crate::runner::run(&Lanecc { args, reading, lanes, outputs }, args.batch.resolve()?, &args.run)
}

impl Lanecc<'_> {
    /// The masks have the same options.
    fn label_pictures(&self, labeler: &mut Labeler, masks: &[&Mask]) -> Result<Vec<Found>> {
        let views: Vec<_> = masks.iter().map(|mask| View::from(&mask.image.samples)).collect();
        let (started, labelings) = (Instant::now(), labeler.run_frames(&views, &masks[0].options)?);
        let share_of_time = started.elapsed() / masks.len() as u32;
        let finish = |(mut labeling, mask): (Labeling<_>, &&Mask)| {
            let started = Instant::now();
            self.settle(&mut labeling.labels, mask)?;
            let road = self.args.lanes.are_wanted().then(|| labeling.lanes(&self.lanes.options));
            let road = road.transpose().map_err(|error| anyhow!("{error}; see --frame-size"))?;
            let run_time = share_of_time + started.elapsed();
            Ok(Found::Picture { labeling: labeling.into(), road, run_time })
        };
        labelings.into_par_iter().zip(masks).map(finish).collect()
    }

    fn label_volume(&self, labeler: &mut Labeler, mask: &Mask) -> Result<Found> {
        let mut bodies = match labeler.run_volume(&(&mask.image.samples).into(), &mask.options) {
            Err(Error::Volume(cause)) => return Err(flagged(cause)),
            outcome => outcome?,
        };
        self.settle(&mut bodies.labels, mask).map(|()| Found::Volume(bodies))
    }

    fn settle(&self, labels: &mut Option<DeviceArray<u32>>, mask: &Mask) -> Result<()> {
        let needs_all = self.outputs.iter().any(|output| match output.product {
            Product::Labels(format) => !format.is_sequential(),
            product => matches!(product, Product::Preview),
        });
        labels
            .iter_mut()
            .try_for_each(|it| crate::labels::settle(it, self.cost(mask).needs, needs_all))
    }
}

impl Job for Lanecc<'_> {
    type Product = Product;
    type Input = Mask;
    type Outcome = Found;

    const TAKES_PARTS: bool = true;

    fn reading(&self) -> Option<&Reading> {
        Some(&self.reading)
    }

    fn outputs(&self, _item: Item) -> Vec<Output<Product>> {
        self.outputs.clone()
    }

    fn companions(&self, item: Item) -> Vec<PathBuf> {
        self.reading
            .companions(item)
            .into_iter()
            .chain(self.args.lanes.homography.clone())
            .collect()
    }

    fn read(&self, source: Source) -> Result<Mask> {
        let item = source.item;
        let gpuvision_formats::Mask { image, is_volume, has_colour_codes, geometry } =
            self.reading.open(source)?.input.mask().about(item)?;
        let form = if is_volume { Form::Volume } else { Form::Picture };
        let options = self.args.options(form, image.full_scale).map_err(flagged).about(item)?;
        ensure!(
            !(has_colour_codes && matches!(options.foreground, Foreground::AtLeast(_))),
            "{item}: a stack of colours needs --channel for a --threshold"
        );
        let mask = Mask { image, form, geometry, options };
        for Output { pattern, product, .. } in
            self.outputs.iter().filter(|_| is_volume || item.is_frame)
        {
            let format = if let Product::Labels(format) = *product { Some(format) } else { None };
            volumes::check_output(&pattern.of(item), format, item.path, mask.dim().0)?;
        }
        Ok(mask)
    }

    fn cost(&self, mask: &Mask) -> Cost {
        front::cost(&(&mask.image.samples).into(), mask.form, &mask.options)
    }

    fn inputs_together(&self, samples: Option<u64>) -> usize {
        samples.map_or(1, |samples| front::frames_together(samples, false))
    }

    fn compute(&self, device: Device, mask: &Mask, console: &Console) -> Result<Found> {
        Ok(self.compute_all(device, &[mask], console)?.remove(0))
    }

    fn compute_all(
        &self,
        device: Device,
        masks: &[&Mask],
        _console: &Console,
    ) -> Result<Vec<Found>> {
        let (mut labeler, mut found) = (Labeler::new(device)?, Vec::new());
        let share_options = |a: &&Mask, b: &&Mask| {
            [a.form, b.form] == [Form::Picture; 2] && a.image.full_scale == b.image.full_scale
        };
        for alike in masks.chunk_by(share_options) {
            match alike[0].form {
                Form::Picture => found.extend(self.label_pictures(&mut labeler, alike)?),
                Form::Volume => found.push(self.label_volume(&mut labeler, alike[0])?),
            }
        }
        Ok(found)
    }

    fn header(&self, product: Product, done: &Done<Self>) -> Option<Vec<u8>> {
        let (Product::Table(format), Form::Volume) = (product, done.input.form) else {
            return None;
        };
        Some(done.header(format, front::VOLUME_COLUMNS))
    }

    fn write(
        &self,
        product: Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        let Done { item, input: mask, outcome: found } = done;
        match (product, found) {
            (Product::Table(format), _) => {
                let table: &dyn Table = match found {
                    Found::Picture { labeling, .. } => {
                        &Components(&mask.image.samples, &labeling.components)
                    }
                    Found::Volume(found) => &BodyTable(&mask.image.samples, &found.bodies),
                };
                done.write_rows(out, format, &InWhole::new(table, &mask.geometry))?;
            }
            (Product::Labels(format), _) => {
                crate::labels::write(out, format, found.labels()?, mask.dim(), &mask.geometry)?
            }
            (Product::Preview, _) => image::write_png(out, preview(mask, found)?.view())?,
            (Product::Outlines, Found::Picture { labeling, .. }) => {
                let outlines = labeling.outlines().context("no runs were asked for")?;
                outlines::write(out, *item, &labeling.components, &outlines)?;
            }
            (Product::Lanes(format), Found::Picture { road: Some(road), run_time, .. }) => {
                self.lanes.write(out, format, *item, road, *run_time)?;
            }
            (Product::Outlines | Product::Lanes(_), _) => {
                bail!("only a picture has outlines and lanes")
            }
        }
        Ok(())
    }

    fn write_zarr(&self, done: &Done<Self>, out: &FolderSink) -> Result<()> {
        let Done { input: mask, outcome: found, .. } = done;
        crate::labels::write_zarr(out, found.labels()?, mask.dim(), &mask.geometry)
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
            volumes::caveat(&output.pattern.of(done.item), format, geometry)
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
