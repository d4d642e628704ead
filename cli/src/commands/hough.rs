//! `gpuvision hough`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use gpuvision_formats::image;
use gpuvision_formats::table::{self, Cell, Rows};
use gpuvision_hough::{
    Concentric, Detection, Detector, Device, Error, Options, Polarity, Region, Samples,
};
use rayon::prelude::*;
use serde_json::json;

use crate::args::{BatchArgs, RunArgs, TableArgs, non_negative, number_in, positive, region};
use crate::console::{Console, counted};
use crate::failure::{About, Usage};
use crate::job::{Done, Job, Summary};
use crate::memory::Needs;
use crate::output::Output;

/// Find the circles in a picture, with nothing to tune
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gpuvision hough coins.jpg --concentric outer --preview coins.png > coins.csv
  gpuvision hough plate.jpg --min-radius 22 --max-radius 38 --min-distance 30
  gpuvision hough dishes/*.tif --polarity dark --pixel-size 0.05 -o colonies.csv")]
pub(super) struct Args {
    #[command(flatten)]
    batch: BatchArgs,

    /// The least radius, in pixels
    #[arg(long, value_name = "R", default_value_t = Options::default().min_radius, value_parser = non_negative)]
    min_radius: f64,

    /// The greatest radius, in pixels [default: half the longer side]
    #[arg(long, value_name = "R", value_parser = non_negative)]
    max_radius: Option<f64>,

    /// The inside against the outside
    #[arg(long, value_enum, default_value = "any")]
    polarity: PolarityChoice,

    /// The least score, from 0 to 1
    #[arg(long, value_name = "S", default_value_t = Options::default().min_score, value_parser = number_in(0.0..=1.0))]
    min_score: f64,

    /// The share of the outline that must be seen, from 0.25 to 1 [default: a third, more if small
    /// or not plainly curved]
    #[arg(long, value_name = "C", value_parser = number_in(0.25..=1.0))]
    min_coverage: Option<f64>,

    /// Keep only the best of circles whose centres are nearer than this
    #[arg(long, value_name = "D", default_value_t = Options::default().min_distance, value_parser = non_negative)]
    min_distance: f64,

    /// Which of the circles around one centre to keep
    #[arg(long, value_enum, default_value = "all")]
    concentric: ConcentricChoice,

    /// Keep only this many of the best
    #[arg(long, value_name = "N")]
    max_circles: Option<usize>,

    /// Search this rectangle only; coordinates stay those of the whole image
    #[arg(long, value_name = "X,Y,W,H", value_parser = region)]
    roi: Option<Region>,

    /// The least slope of an edge, in grey levels a pixel [default: set from the noise]
    #[arg(long, value_name = "T", value_parser = positive)]
    edge_threshold: Option<f64>,

    #[command(flatten)]
    table: TableArgs,

    /// The side of a pixel; adds the column `diameter`, in its unit
    #[arg(long, value_name = "S", value_parser = positive, help_heading = "Output")]
    pixel_size: Option<f64>,

    /// The picture with its circles drawn
    #[arg(long, value_name = "FILE.png", help_heading = "Output")]
    preview: Option<PathBuf>,

    #[command(flatten)]
    run: RunArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PolarityChoice {
    Any,
    Bright,
    Dark,
    Ring,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ConcentricChoice {
    All,
    Best,
    Outer,
    Inner,
}

impl Args {
    fn options(&self) -> Result<Options> {
        if let Some(most) = self.max_radius.filter(|&most| most < self.min_radius) {
            bail!(Usage::of(format!(
                "--max-radius {most} is under --min-radius {}",
                self.min_radius
            )));
        }
        let mut options = Options::default();
        options.min_radius = self.min_radius;
        options.max_radius = self.max_radius;
        options.polarity = match self.polarity {
            PolarityChoice::Any => None,
            PolarityChoice::Bright => Some(Polarity::Bright),
            PolarityChoice::Dark => Some(Polarity::Dark),
            PolarityChoice::Ring => Some(Polarity::Ring),
        };
        options.min_score = self.min_score;
        options.min_coverage = self.min_coverage;
        options.min_distance = self.min_distance;
        options.concentric = match self.concentric {
            ConcentricChoice::All => Concentric::All,
            ConcentricChoice::Best => Concentric::Best,
            ConcentricChoice::Outer => Concentric::Outer,
            ConcentricChoice::Inner => Concentric::Inner,
        };
        options.max_circles = self.max_circles;
        options.region = self.roi;
        options.edge_threshold = self.edge_threshold;
        Ok(options)
    }
}

/// Marks the errors that the options are to blame for.
fn blame(error: Error) -> anyhow::Error {
    match error {
        Error::Options(_) | Error::Region(_) => Usage::of(error),
        _ => error.into(),
    }
}

/// The last is there only with `--pixel-size`.
#[rustfmt::skip]
const COLUMNS: [&str; 13] = [
    "file", "label", "x", "y", "radius", "score", "coverage", "polarity",
    "mean", "mean_r", "mean_g", "mean_b", "diameter",
];

#[derive(Clone, Copy)]
enum Product {
    Table(table::Format),
    Preview,
}

struct Hough {
    options: Options,
    pixel_size: Option<f64>,
    columns: &'static [&'static str],
    outputs: Vec<Output<Product>>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let columns = &COLUMNS[..COLUMNS.len() - usize::from(args.pixel_size.is_none())];
    let mut outputs = Vec::new();
    if let Some(path) = &args.preview {
        outputs.push(Output::preview(path, Product::Preview)?);
    }
    args.table.add_to(&mut outputs, columns, Product::Table)?;
    let job = Hough { options: args.options()?, pixel_size: args.pixel_size, columns, outputs };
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
        2.5e-8 * (height * width * channels) as f64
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
        detector.run(picture, &self.options).map_err(blame)
    }

    fn write(
        &self,
        product: Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        match product {
            Product::Table(format) => {
                self.write_table(Rows::new(out, format, self.columns), done)?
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

impl Hough {
    fn write_table(&self, mut rows: Rows<impl Write>, done: &Done<Self>) -> std::io::Result<()> {
        let (file, picture, circles) =
            (done.path.to_string_lossy(), &done.input, &done.outcome.circles);
        let means: Vec<_> = circles.par_iter().map(|circle| circle.mean_inside(picture)).collect();
        for ((label, circle), means) in (1_usize..).zip(circles).zip(means) {
            let (grey, [red, green, blue]) = match means[..] {
                // The weights of ITU-R BT.601.
                [r, g, b, ..] => (0.299 * r + 0.587 * g + 0.114 * b, [r, g, b].map(Cell::Float)),
                _ => (means[0], [Cell::Empty; 3]),
            };
            let polarity = match circle.polarity {
                Polarity::Bright => "bright",
                Polarity::Dark => "dark",
                _ => "ring",
            };
            let row = [
                Cell::FileName(&file),
                label.into(),
                circle.x.into(),
                circle.y.into(),
                circle.radius.into(),
                circle.score.into(),
                circle.coverage.into(),
                polarity.into(),
                grey.into(),
                red,
                green,
                blue,
                self.pixel_size.map(|size| 2.0 * circle.radius * size).into(),
            ];
            rows.push(&row[..self.columns.len()])?;
        }
        rows.finish()
    }
}
