//! `gpuvision hough`.

mod args;

use std::io::Write;

use anyhow::Result;
use gpuvision_batch::Item;
use gpuvision_formats::{Purpose, image, table};
use gpuvision_hough::front::{self, Circles, Layout};
use gpuvision_hough::{Circle, Detection, Detector, Device, Error, Options, Samples, Shape};
use gpuvision_interface::{Cost, counted};
use serde_json::json;

pub(super) use self::args::Args;
use crate::console::Console;
use crate::failure::{About, Usage, flagged};
use crate::job::{Done, Job, Summary};
use crate::output::Output;
use crate::reading::{Reading, Source};

#[derive(Clone, Copy)]
enum Product {
    Table(table::Format),
    Preview,
}

struct Hough {
    reading: Reading,
    options: Options,
    layout: Layout,
    outputs: Vec<Output<Product>>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut outputs = Vec::new();
    if let Some(path) = &args.preview {
        outputs.push(Output::preview(path, Product::Preview)?);
    }
    args.table.add_to(
        &mut outputs,
        &args.run,
        args.frames.origin(),
        &args.layout().columns(),
        Product::Table,
    )?;
    let job = Hough {
        reading: Reading::new(&args.frames, None, Purpose::Picture),
        options: args.options().map_err(Usage::mistake)?,
        layout: args.layout(),
        outputs,
    };
    crate::runner::run(&job, args.batch.resolve()?, &args.run)
}

impl Job for Hough {
    type Product = Product;
    type Input = Samples;
    type Outcome = Detection;

    fn reading(&self) -> Option<&Reading> {
        Some(&self.reading)
    }

    fn outputs(&self, _item: Item) -> Vec<Output<Product>> {
        self.outputs.clone()
    }

    fn read(&self, source: Source) -> Result<Samples> {
        let item = source.item;
        Ok(self.reading.open(source)?.input.picture().about(item)?.into_colours().samples)
    }

    fn cost(&self, picture: &Samples) -> Cost {
        let (height, width, channels) = picture.dim();
        front::cost((height * width) as u64, channels as u64, &self.options)
    }

    /// Few pictures take more than two bytes a sample.
    fn least_cost(&self, file_bytes: u64) -> Option<Cost> {
        Some(front::cost(file_bytes / 2, 1, &self.options))
    }

    fn inputs_together(&self, samples: Option<u64>) -> usize {
        samples.map_or(1, |samples| front::frames_together(samples, false))
    }

    fn compute(&self, device: Device, picture: &Samples, console: &Console) -> Result<Detection> {
        Ok(self.compute_all(device, &[picture], console)?.remove(0))
    }

    fn compute_all(
        &self,
        device: Device,
        pictures: &[&Samples],
        _console: &Console,
    ) -> Result<Vec<Detection>> {
        let views: Vec<_> = pictures.iter().map(|&picture| picture.into()).collect();
        match Detector::new(device)?.run_frames(&views, &self.options) {
            Err(Error::Invalid(cause)) => Err(flagged(cause)),
            outcome => Ok(outcome?),
        }
    }

    fn write(
        &self,
        product: Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        match product {
            Product::Table(format) => {
                let found = vec![done.outcome.circles.clone()];
                let tables = Circles::of_frames(&[(&done.input).into()], found, self.layout)?;
                done.write_rows(out, format, &tables[0])?;
            }
            Product::Preview => {
                let drawn = |circle: &Circle| {
                    let [a, b] = circle.half_axes();
                    [circle.x, circle.y, a, b, circle.angle()]
                };
                let circles: Vec<_> = done.outcome.circles.iter().map(drawn).collect();
                let preview = gpuvision_preview::circles::outlined(&done.input, &circles);
                image::write_png(out, preview.view())?;
            }
        }
        Ok(())
    }

    fn summary(&self, done: &Done<Self>) -> Summary {
        let count = done.outcome.circles.len();
        Summary {
            found: counted(
                count,
                if self.layout.shape == Shape::Circle { "circle" } else { "ellipse" },
            ),
            warnings: Vec::new(),
            figures: json!({ "circles": count }),
        }
    }
}
