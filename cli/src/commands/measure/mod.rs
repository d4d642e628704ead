//! `gpuvision measure`.

mod args;
mod scene;

use std::io::Write;

use anyhow::Result;
use gpuvision_batch::Item;
use gpuvision_formats::{Purpose, image, table};
use gpuvision_interface::{Cost, Table, counted};
use gpuvision_measure::{Columns, Device, Error, Labelled, Measurements, Measurer, Options, front};
use gpuvision_samples::{Sample, with_samples};
use ndarray::Array3;
use serde_json::json;

pub(super) use self::args::Args;
use self::scene::Scene;
use crate::console::Console;
use crate::failure::{About, Usage, flagged};
use crate::job::{Done, Job, Summary};
use crate::output::Output;
use crate::parts::InWhole;
use crate::reading::{Reading, Source};
use crate::volumes;

#[derive(Clone, Copy)]
enum Product {
    Regions(table::Format),
    Contacts(table::Format),
    Preview,
}

struct Measure<'a> {
    args: &'a Args,
    options: Options,
    reading: Reading,
    outputs: Vec<Output<Product>>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut options = Options::default();
    options.columns = args
        .columns
        .as_ref()
        .map(|names| names.iter().map(|name| name.trim().to_owned()).collect());
    options.contacts = args.contacts.is_some();
    let [regions, contacts] =
        front::empty_tables(&options, !args.image.is_empty()).map_err(Usage::mistake)?;

    let mut outputs = Vec::new();
    if let Some(path) = &args.contacts {
        outputs.push(Output::table(
            path,
            None,
            args.frames.origin(),
            &contacts.columns(),
            Product::Contacts,
        )?);
    }
    if let Some(path) = &args.preview {
        outputs.push(Output::preview(path, Product::Preview)?);
    }
    args.table.add_to(
        &mut outputs,
        &args.run,
        args.frames.origin(),
        &regions.columns(),
        Product::Regions,
    )?;
    let reading = Reading::new(&args.frames, args.channel, Purpose::Regions).of_part(args.part);
    let reading = reading.with_beside(&args.image, Purpose::Channels)?;
    let job = Measure { args, options, reading, outputs };
    crate::runner::run(&job, args.batch.resolve()?, &args.run)
}

impl Job for Measure<'_> {
    type Product = Product;
    type Input = Scene;
    type Outcome = Measurements;

    const TAKES_PARTS: bool = true;

    fn reading(&self) -> Option<&Reading> {
        Some(&self.reading)
    }

    fn outputs(&self, _item: Item) -> Vec<Output<Product>> {
        self.outputs.clone()
    }

    fn read(&self, source: Source) -> Result<Scene> {
        let item = source.item;
        let scene = Scene::read(item, self.reading.open(source)?, self.args.spacing)?;
        for output in &self.outputs {
            volumes::check_output(&output.pattern.of(item), None, item.path, scene.labels.dim().0)?;
        }
        Ok(scene)
    }

    fn cost(&self, scene: &Scene) -> Cost {
        scene.with_input(|input| front::cost(input, &self.options))
    }

    fn compute(&self, device: Device, scene: &Scene, _console: &Console) -> Result<Measurements> {
        let mut measurer = Measurer::new(device)?;
        match scene.with_input(|input| measurer.run(input, &self.options)) {
            faulty @ Err(Error::Channel(index, _)) => faulty.about(scene.path_of(index)),
            Err(Error::Invalid(cause)) => Err(flagged(cause)),
            outcome => Ok(outcome?),
        }
    }

    fn header(&self, product: Product, done: &Done<Self>) -> Option<Vec<u8>> {
        let Product::Regions(format) = product else { return None };
        Some(done.header(format, &done.outcome.regions.columns()))
    }

    fn write(
        &self,
        product: Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        let (found, geometry) = (&done.outcome, &done.input.geometry);
        match product {
            Product::Regions(format) => {
                done.write_rows(out, format, &InWhole::new(&found.regions, geometry))?
            }
            Product::Contacts(format) => done.write_rows(
                out,
                format,
                &InWhole::new(found.contacts.as_ref().unwrap_or(&Columns::default()), geometry),
            )?,
            Product::Preview => image::write_png(out, done.input.with_input(preview)?.view())?,
        }
        Ok(())
    }

    fn summary(&self, done: &Done<Self>) -> Summary {
        let (regions, contacts) =
            (done.outcome.regions.len(), done.outcome.contacts.as_ref().map(Columns::len));
        let and_contacts = contacts.map(|count| format!(" and {}", counted(count, "contact")));
        Summary {
            found: counted(regions, "region") + &and_contacts.unwrap_or_default(),
            warnings: done.input.warnings.clone(),
            figures: json!({ "regions": regions, "contacts": contacts, "spacing": done.input.geometry.spacing() }),
        }
    }
}

fn preview(input: &Labelled) -> Result<Array3<u8>> {
    let labels = with_samples!(CowSamples: input.labels.to_host()?, array => array.mapv(|it| it.to_f64() as u32));
    let first = input
        .channels
        .first()
        .map(|it| it.samples.to_host().map(|samples| (samples, it.slope)))
        .transpose()?;
    let value = |voxel: [usize; 3]| {
        first.as_ref().map_or(0.0, |(samples, slope)| with_samples!(CowSamples: samples, array => array[voxel].to_f64() * slope))
    };
    Ok(gpuvision_preview::slices::orthogonal(labels.view(), value, input.spacing))
}
