//! `gpuvision evolve`.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::RangedI64ValueParser;
use gpuvision_evolve::{Device, Effort, Evolution, Evolver, Options, Progress, ShapeKind};
use gpuvision_formats::image::{self, Image};
use serde_json::json;

use crate::args::{BatchArgs, RunArgs};
use crate::console::{Console, counted};
use crate::failure::About;
use crate::job::{Done, Job, Summary};
use crate::output::{Output, format_names, format_of, or_default};

/// Redraw a picture with a few translucent shapes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gpuvision evolve photo.jpg
  gpuvision evolve photo.jpg -n 500 --shape triangle --effort max -o art.svg -o art.png
  gpuvision evolve photos/*.jpg -n 20 --size 64 --effort fast -o 'placeholders/{stem}.svg'")]
pub(super) struct Args {
    #[command(flatten)]
    batch: BatchArgs,

    /// The most shapes to use
    #[arg(short = 'n', long, value_name = "N", default_value_t = Options::default().shapes)]
    #[arg(value_parser = within(Options::SHAPES))]
    shapes: u32,

    /// What to draw with; a polygon has 3 to 6 corners
    #[arg(long, value_name = "polygon|triangle", default_value = "polygon", value_parser = kind)]
    shape: ShapeKind,

    /// How hard to search: a preset of --generations and --population
    #[arg(long, value_name = "fast|default|max", default_value = "default", value_parser = effort)]
    effort: Effort,

    /// How many times each shape is visited [default: by --effort]
    #[arg(long, value_name = "G", value_parser = within(Options::GENERATIONS))]
    generations: Option<u32>,

    /// How many variants of a shape are bred at a time [default: by --effort]
    #[arg(long, value_name = "P", value_parser = within(Options::POPULATION))]
    population: Option<u32>,

    /// Decides every random choice, on any device
    #[arg(long, value_name = "S", default_value_t = Options::default().seed)]
    seed: u64,

    /// The longer side at which the search works; a picture is never enlarged
    #[arg(long, value_name = "PX", default_value_t = Options::default().size)]
    #[arg(value_parser = within(Options::SIZE))]
    size: u32,

    /// The drawing, .svg or .png, at the input's size; may be repeated [default: {stem}.svg]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Vec<PathBuf>,

    /// The format of standard output [default: svg]
    #[arg(long, value_parser = format_names(FORMATS), help_heading = "Output")]
    format: Option<String>,

    /// The input and the drawing side by side
    #[arg(long, value_name = "FILE.png", help_heading = "Output")]
    preview: Option<PathBuf>,

    #[command(flatten)]
    run: RunArgs,
}

fn within(limits: RangeInclusive<u32>) -> RangedI64ValueParser<u32> {
    (i64::from(*limits.start())..=i64::from(*limits.end())).into()
}

fn kind(text: &str) -> Result<ShapeKind, &'static str> {
    match text {
        "polygon" => Ok(ShapeKind::Polygon),
        "triangle" => Ok(ShapeKind::Triangle),
        _ => Err("expected polygon or triangle"),
    }
}

fn effort(text: &str) -> Result<Effort, &'static str> {
    match text {
        "fast" => Ok(Effort::Fast),
        "default" => Ok(Effort::Default),
        "max" => Ok(Effort::Max),
        _ => Err("expected fast, default or max"),
    }
}

#[derive(Clone, Copy)]
enum Product {
    Svg,
    Png,
    Preview,
}

const FORMATS: &[(&str, Product)] = &[("svg", Product::Svg), ("png", Product::Png)];

struct Evolve {
    options: Options,
    outputs: Vec<Output<Product>>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut outputs = Vec::new();
    for path in or_default(&args.output, "{stem}.svg") {
        let product = format_of(path, FORMATS, args.format.as_deref().unwrap_or("svg"))?;
        outputs.push(Output::file(path, product));
    }
    if let Some(path) = &args.preview {
        outputs.push(Output::preview(path, Product::Preview)?);
    }
    let mut options = Options::with_effort(args.effort);
    options.shapes = args.shapes;
    options.kind = args.shape;
    options.generations = args.generations.unwrap_or(options.generations);
    options.population = args.population.unwrap_or(options.population);
    options.size = args.size;
    options.seed = args.seed;
    crate::runner::run(&Evolve { options, outputs }, args.batch.resolve()?, &args.run)
}

impl Job for Evolve {
    type Product = Product;
    type Input = Image;
    type Engine = Evolver;
    type Outcome = Evolution;

    const FINISHES_ON_SIGNAL: bool = true;

    fn outputs(&self, _input: &Path) -> Vec<Output<Product>> {
        self.outputs.clone()
    }

    fn read(&self, path: &Path) -> Result<Image> {
        Ok(image::read(path).about(path)?.into_colours())
    }

    fn core_seconds(&self, picture: &Image) -> f64 {
        let Options { shapes, generations, population, size, .. } = self.options;
        let (height, width, _) = picture.samples.dim();
        // The work of a generation goes with the length of all the outlines together.
        let outlines = height.max(width).min(size as usize) as f64 * f64::from(shapes).sqrt();
        3e-7 * outlines * f64::from(generations) * f64::from(population)
    }

    fn open(device: Device) -> Result<Evolver> {
        Ok(Evolver::new(device)?)
    }

    fn compute(
        &self,
        evolver: &mut Evolver,
        picture: &Image,
        console: &Console,
    ) -> Result<Evolution> {
        let show = |Progress { generation, rmse, .. }| {
            console.progress(
                generation.into(),
                self.options.generations.into(),
                format!("RMSE {rmse:.2}"),
            )
        };
        Ok(evolver.run(&picture.samples, picture.full_scale, &self.options, show)?)
    }

    fn write(
        &self,
        product: Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        let drawing = &done.outcome.drawing;
        match product {
            Product::Svg => drawing.write_svg(out)?,
            Product::Png => drawing.write_png(out)?,
            Product::Preview => drawing.write_preview(out)?,
        }
        Ok(())
    }

    fn summary(&self, done: &Done<Self>) -> Summary {
        let Evolution { drawing, rmse, candidates, .. } = &done.outcome;
        Summary {
            found: format!("{}, RMSE {rmse:.2}", counted(drawing.shape_count(), "shape")),
            warnings: Vec::new(),
            figures: json!({ "shapes": drawing.shape_count(), "rmse": rmse, "candidates": candidates }),
        }
    }
}
