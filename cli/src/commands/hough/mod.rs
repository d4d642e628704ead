//! `gpuvision hough`.

mod args;
mod table;

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use gpuvision_formats::image;
use gpuvision_hough::{Detection, Detector, Device, Options, Samples};
use serde_json::json;

pub(super) use self::args::Args;
use crate::console::{Console, counted};
use crate::failure::About;
use crate::job::{Done, Job, Summary};
use crate::memory::Needs;
use crate::output::Output;

#[derive(Clone, Copy)]
enum Product {
    Table(gpuvision_formats::table::Format),
    Preview,
}

struct Hough {
    options: Options,
    pixel_size: Option<f64>,
    outputs: Vec<Output<Product>>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut outputs = Vec::new();
    if let Some(path) = &args.preview {
        outputs.push(Output::preview(path, Product::Preview)?);
    }
    args.table.add_to(&mut outputs, &args.run, table::columns(args.pixel_size), Product::Table)?;
    let job = Hough { options: args.options()?, pixel_size: args.pixel_size, outputs };
    crate::runner::run(&job, args.batch.resolve()?, &args.run)
}

impl Job for Hough {
    type Product = Product;
    type Input = Samples;
    type Engine = Detector;
    type Outcome = Detection;

    fn outputs(&self, _input: &Path) -> Vec<Output<Product>> {
        self.outputs.clone()
    }

    fn read(&self, path: &Path) -> Result<Samples> {
        Ok(image::read(path).about(path)?.into_colours().samples)
    }

    fn core_seconds(&self, picture: &Samples) -> f64 {
        let (height, width, channels) = picture.dim();
        3e-8 * (height * width * channels) as f64
    }

    fn memory(&self, picture: &Samples) -> Needs {
        let (height, width, channels) = picture.dim();
        let bytes = |a_sample: usize, a_pixel: usize| {
            (height * width * (channels * a_sample + a_pixel)) as u64
        };
        Needs { on_cpu: bytes(2, 3), on_gpu: bytes(8, 8), beside_gpu: 0 }
    }

    fn open(device: Device) -> Result<Detector> {
        Ok(Detector::new(device)?)
    }

    fn compute(
        &self,
        detector: &mut Detector,
        picture: &Samples,
        _console: &Console,
    ) -> Result<Detection> {
        Ok(detector.run(picture, &self.options)?)
    }

    fn write(
        &self,
        product: Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        match product {
            Product::Table(format) => {
                let Done { path, input, outcome } = done;
                table::write_circles(out, format, path, input, &outcome.circles, self.pixel_size)?;
            }
            Product::Preview => {
                let circles = done.outcome.circles.iter();
                let circles: Vec<_> =
                    circles.map(|circle| [circle.x, circle.y, circle.radius]).collect();
                let preview = gpuvision_preview::circles::outlined(&done.input, &circles);
                image::write_png(out, preview.view())?;
            }
        }
        Ok(())
    }

    fn summary(&self, done: &Done<Self>) -> Summary {
        let count = done.outcome.circles.len();
        Summary {
            found: counted(count, "circle"),
            warnings: Vec::new(),
            figures: json!({ "circles": count }),
        }
    }
}
