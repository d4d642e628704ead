//! `gpuvision evolve`.

mod args;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use gpuvision_batch::Pattern;
use gpuvision_evolve::{Device, Drawing, Evolution, Evolver, Options, Progress, Task};
use gpuvision_formats::image::{self, Image};
use gpuvision_formats::read_text;
use serde_json::json;

pub(super) use self::args::Args;
use crate::console::{Console, counted};
use crate::failure::About;
use crate::job::{Done, Job, Summary};
use crate::memory::Needs;
use crate::output::{Output, format_of, or_default};

#[derive(Clone, Copy, PartialEq)]
enum Product {
    Svg,
    Png,
    Gif,
    Json,
    Preview,
}

const FORMATS: &[(&str, Product)] =
    &[("svg", Product::Svg), ("png", Product::Png), ("gif", Product::Gif), ("json", Product::Json)];

struct Evolve<'a> {
    args: &'a Args,
    /// The options but for what each input's companions bring.
    usual: Options,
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
    let job = Evolve { args, usual: args.options(None), outputs };
    crate::runner::run(&job, args.batch.resolve()?, &args.run)
}

fn companion(pattern: &Option<PathBuf>, input: &Path) -> Option<PathBuf> {
    pattern.as_ref().map(|pattern| Pattern::from(pattern).for_input(input))
}

fn read_picture(path: &Path) -> Result<Image> {
    Ok(image::read(path).about(path)?.into_colours())
}

fn read_drawing(path: &Path) -> Result<Drawing> {
    Drawing::from_json(&read_text(path).about(path)?).about(path)
}

impl Job for Evolve<'_> {
    type Product = Product;
    type Input = Task;
    type Engine = Evolver;
    type Outcome = Evolution;

    const INPUTS_AT_ONCE: usize = 3;
    const CORES_AN_INPUT: usize = 2;
    const FINISHES_ON_SIGNAL: bool = true;

    fn outputs(&self, _input: &Path) -> Vec<Output<Product>> {
        self.outputs.clone()
    }

    /// An input's own JSON may replace the one that it resumes.
    fn companions(&self, input: &Path) -> Vec<PathBuf> {
        let is_renewed = |path: &PathBuf| {
            self.outputs
                .iter()
                .any(|it| it.product == Product::Json && it.pattern.for_input(input) == *path)
        };
        let resumed = companion(&self.args.resume, input).filter(|path| !is_renewed(path));
        resumed.into_iter().chain(companion(&self.args.importance, input)).collect()
    }

    fn read(&self, path: &Path) -> Result<Task> {
        let picture = read_picture(path)?;
        let resumed =
            companion(&self.args.resume, path).as_deref().map(read_drawing).transpose()?;
        let mask =
            companion(&self.args.importance, path).as_deref().map(read_picture).transpose()?;
        let mut options = self.args.options(resumed);
        options.importance = mask.map(|mask| mask.samples);
        Task::new(&picture.samples, picture.full_scale, &options).about(path)
    }

    fn core_seconds(&self, task: &Task) -> f64 {
        task.core_seconds()
    }

    fn memory(&self, task: &Task) -> Needs {
        Needs { on_gpu: task.device_bytes(), ..Needs::default() }
    }

    /// Enough visits a round to fill a GPU, in a million pixels at most.
    fn inputs_together(&self) -> usize {
        let Options { shapes, size, .. } = self.usual;
        (1600 / shapes).min((1 << 20) / (size * size)).clamp(1, 64) as usize
    }

    fn open(device: Device) -> Result<Evolver> {
        Ok(Evolver::new(device)?)
    }

    fn compute(&self, evolver: &mut Evolver, task: &Task, console: &Console) -> Result<Evolution> {
        Ok(self.compute_all(evolver, &[task], console)?.remove(0))
    }

    fn compute_all(
        &self,
        evolver: &mut Evolver,
        tasks: &[&Task],
        console: &Console,
    ) -> Result<Vec<Evolution>> {
        let show = |Progress { generation, rmse, .. }| {
            console.progress(
                generation.into(),
                self.usual.generations.into(),
                format!("RMSE {rmse:.2}"),
            )
        };
        Ok(evolver.run_all(tasks, show)?)
    }

    fn write(
        &self,
        product: Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        let (drawing, look) = (&done.outcome.drawing, self.args.look());
        match product {
            Product::Svg => drawing.write_svg(out, look)?,
            Product::Png => drawing.write_png(out, look)?,
            Product::Gif => drawing.write_gif(out, look)?,
            Product::Json => drawing.write_json(out)?,
            Product::Preview => done.outcome.write_preview(out)?,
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
