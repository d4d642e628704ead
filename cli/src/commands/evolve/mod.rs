//! `gpuvision evolve`.

mod args;
mod companion;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use gpuvision_batch::Item;
use gpuvision_evolve::{Device, Drawing, Error, Evolution, Evolver, Look, Options, Progress, Task};
use gpuvision_formats::image::Image;
use gpuvision_formats::read_text;
use gpuvision_interface::{Cost, counted};
use serde_json::json;

pub(super) use self::args::Args;
use self::companion::Companion;
use crate::console::Console;
use crate::failure::{About, Usage, flagged};
use crate::job::{Done, Job, Summary};
use crate::output::{Output, check_format_is_used, format_of, main_paths};
use crate::reading::Source;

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
    resumed: Companion<Drawing>,
    importance: Companion<Image>,
    /// The options but for what each input's own companions bring.
    usual: Options,
    look: Look,
    outputs: Vec<Output<Product>>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut outputs = Vec::new();
    let paths = main_paths(&args.output, "{stem}.svg", []);
    check_format_is_used(args.format.as_deref(), &paths)?;
    for path in &paths {
        let product = format_of(path, FORMATS, args.format.as_deref().unwrap_or("svg"))?;
        outputs.push(Output::file(path, product));
    }
    if let Some(path) = &args.preview {
        outputs.push(Output::preview(path, Product::Preview)?);
    }
    let has = |products: [Product; 2]| outputs.iter().any(|it| products.contains(&it.product));
    if args.blur.is_some() && !has([Product::Svg, Product::Png]) {
        return Err(Usage::of("--blur is for an .svg or .png output"));
    }
    if args.output_size.is_some() && !has([Product::Png, Product::Gif]) {
        return Err(Usage::of("--output-size is for a .png or .gif output"));
    }
    let look = args.given().options(None).and(args.look()).map_err(Usage::mistake)?;
    let resumed = Companion::new(args.resume.as_deref(), read_drawing)?;
    let importance = Companion::new(args.importance.as_deref(), read_picture)?;
    let usual = args.given().options(resumed.shared()).map_err(flagged)?;
    let job = Evolve { args, usual, look, resumed, importance, outputs };
    crate::runner::run(&job, args.batch.resolve()?, &args.run)
}

fn read_picture(path: &Path) -> Result<Image> {
    Ok(gpuvision_formats::read_picture(path).about(path)?.into_colours())
}

fn read_drawing(path: &Path) -> Result<Drawing> {
    Drawing::from_json(&read_text(path).about(path)?).about(path)
}

impl Job for Evolve<'_> {
    type Product = Product;
    type Input = Task;
    type Outcome = Evolution;

    const INPUTS_AT_ONCE: usize = 3;
    const FINISHES_ON_SIGNAL: bool = true;

    fn outputs(&self, _item: Item) -> Vec<Output<Product>> {
        self.outputs.clone()
    }

    /// An input's own JSON may replace the one that it resumes.
    fn companions(&self, item: Item) -> Vec<PathBuf> {
        let stored = self.outputs.iter().filter(|it| it.product == Product::Json);
        let renewed: Vec<_> = stored.flat_map(|it| it.pattern.of(item).canonicalize()).collect();
        let is_renewed = |path: &PathBuf| path.canonicalize().is_ok_and(|it| renewed.contains(&it));
        let resumed = self.resumed.path(item).filter(|path| !is_renewed(path));
        resumed.into_iter().chain(self.importance.path(item)).collect()
    }

    fn read(&self, Source { item, .. }: Source) -> Result<Task> {
        let picture = read_picture(item.path)?;
        let mut options =
            self.args.given().options(self.resumed.of(item)?.as_deref()).map_err(flagged)?;
        options.importance = self.importance.of(item)?.map(|mask| mask.samples.clone());
        match (
            Task::new(&picture.samples, picture.full_scale, &options),
            self.importance.path(item),
        ) {
            (Err(error @ Error::NothingImportant), Some(mask)) => Err(error).about(&mask),
            (task, _) => task.about(item),
        }
    }

    fn cost(&self, task: &Task) -> Cost {
        task.cost()
    }

    /// Enough visits a round to fill a GPU, in a million pixels at most.
    fn inputs_together(&self, _samples: Option<u64>) -> usize {
        let Options { shapes, size, .. } = self.usual;
        (1600 / shapes).min((1 << 20) / (size * size)).clamp(1, 64) as usize
    }

    fn compute(&self, device: Device, task: &Task, console: &Console) -> Result<Evolution> {
        Ok(self.compute_all(device, &[task], console)?.remove(0))
    }

    fn compute_all(
        &self,
        device: Device,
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
        Ok(Evolver::new(device)?.run_all(tasks, show)?)
    }

    fn write(
        &self,
        product: Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        let (drawing, look) = (&done.outcome.drawing, self.look);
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
            warnings: gpuvision_evolve::front::warning(&done.input).into_iter().collect(),
            figures: json!({ "shapes": drawing.shape_count(), "rmse": rmse, "candidates": candidates }),
        }
    }
}
