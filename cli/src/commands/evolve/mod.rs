//! `gpuvision evolve`.

mod args;
mod companion;
mod product;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use gpuvision_batch::{Item, Pattern};
use gpuvision_evolve::front::{self, Given};
use gpuvision_evolve::{
    Device, Drawing, Error, Evolution, Evolver, Film, Look, Options, Progress, Task,
};
use gpuvision_formats::image::Image;
use gpuvision_formats::{Purpose, read_text};
use gpuvision_interface::{Cost, counted};
use serde_json::json;

pub(super) use self::args::Args;
use self::companion::Companion;
use self::product::{FORMATS, Product};
use crate::console::Console;
use crate::failure::{About, Usage, flagged};
use crate::job::{Done, Job, Summary};
use crate::output::{Output, check_format_is_used, format_of, main_paths};
use crate::reading::{Reading, Source};

struct Evolve<'a> {
    args: &'a Args,
    resumed: Companion<Drawing>,
    importance: Companion<Image>,
    /// The options but for what each input's own companions bring.
    usual: Options,
    look: Look,
    outputs: Vec<Output<Product>>,
    reading: Reading,
    /// The film so far.
    film: Mutex<Film>,
}

struct Picture {
    task: Task,
    /// Whether it starts from the shapes of the frame before.
    follows: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut outputs = Vec::new();
    let is_film = args.frames.frames.is_some();
    let paths =
        main_paths(&args.output, if is_film { "{stem}_{frame}.svg" } else { "{stem}.svg" }, []);
    check_format_is_used(args.format.as_deref(), &paths)?;
    for path in &paths {
        let product = format_of(path, FORMATS, args.format.as_deref().unwrap_or("svg"))?;
        let holds_frames = is_film && !Pattern::from(path.as_path()).has_frame();
        outputs.push(match product {
            Product::Gif if holds_frames => Output::rows(path, Product::GifFrame, Vec::new()),
            Product::Ppm if holds_frames => Output::rows(path, product, Vec::new()),
            _ => Output::file(path, product),
        });
    }
    if let Some(path) = &args.preview {
        outputs.push(Output::preview(path, Product::Preview)?);
    }
    let has = |products: &[Product]| outputs.iter().any(|it| products.contains(&it.product));
    if args.blur.is_some() && !has(&[Product::Svg, Product::Png, Product::Ppm]) {
        return Err(Usage::of("--blur is for an .svg, .png or .ppm output"));
    }
    if args.output_size.is_some()
        && !has(&[Product::Png, Product::Ppm, Product::Gif, Product::GifFrame])
    {
        return Err(Usage::of("--output-size is for a .png, .ppm or .gif output"));
    }
    // Only a resumed drawing can say whether a pen is of use.
    let stroke_width = args.given().stroke_width.filter(|_| args.resume.is_none());
    let sure = Given { stroke_width, ..args.given() };
    let look = sure.options(None).and(args.look()).map_err(Usage::mistake)?;
    let resumed = Companion::new(args.resume.as_deref(), read_drawing)?;
    let importance = Companion::new(args.importance.as_deref(), read_picture)?;
    let usual = sure.options(resumed.shared()).map_err(flagged)?;
    let reading = Reading::new(&args.frames, None, Purpose::Picture).in_colour();
    let job =
        Evolve { args, usual, look, resumed, importance, outputs, reading, film: Mutex::default() };
    crate::runner::run(&job, args.batch.resolve()?, &args.run)
}

fn read_picture(path: &Path) -> Result<Image> {
    Ok(gpuvision_formats::read_picture(path).about(path)?.into_colours())
}

fn tasks_of<'a>(pictures: &[&'a Picture]) -> Vec<&'a Task> {
    pictures.iter().map(|picture| &picture.task).collect()
}

fn read_drawing(path: &Path) -> Result<Drawing> {
    Drawing::from_json(&read_text(path).about(path)?).about(path)
}

impl Evolve<'_> {
    fn is_film(&self) -> bool {
        self.reading.frames.is_some()
    }
}

impl Job for Evolve<'_> {
    type Product = Product;
    type Input = Picture;
    type Outcome = Evolution;

    const OTHER_HEADER: &'static str = "it has another size than the earlier frames have";
    const FINISHES_ON_SIGNAL: bool = true;

    fn inputs_at_once(&self) -> usize {
        if self.is_film() { 1 } else { 3 }
    }

    fn reading(&self) -> Option<&Reading> {
        Some(&self.reading)
    }

    fn outputs(&self, _item: Item) -> Vec<Output<Product>> {
        self.outputs.clone()
    }

    /// An input's own JSON may replace the one that it resumes.
    fn companions(&self, item: Item) -> Vec<PathBuf> {
        let stored = self.outputs.iter().filter(|it| it.product == Product::Json);
        let renewed: Vec<_> = stored.flat_map(|it| it.pattern.of(item).canonicalize()).collect();
        let is_renewed = |path: &PathBuf| path.canonicalize().is_ok_and(|it| renewed.contains(&it));
        let resumed = self.resumed.path(item).filter(|path| !is_renewed(path));
        resumed
            .into_iter()
            .chain(self.importance.path(item))
            .chain(self.reading.companions(item))
            .collect()
    }

    fn read(&self, source: Source) -> Result<Picture> {
        let item = source.item;
        let picture = self.reading.open(source)?.input.picture().about(item)?.into_colours();
        let mut options =
            self.args.given().options(self.resumed.of(item)?.as_deref()).map_err(flagged)?;
        options.importance = self.importance.of(item)?.map(|mask| mask.samples.clone());
        let task = match (
            Task::new(&picture.samples, picture.full_scale, &options),
            self.importance.path(item),
        ) {
            (Err(error @ Error::NothingImportant), Some(mask)) => Err(error).about(&mask),
            (Err(Error::Invalid(cause)), _) => Err(flagged(cause)).about(item),
            (task, _) => task.about(item),
        }?;
        let first = self.reading.first_item(item.path);
        let has_own_start = self.resumed.path(item) != self.resumed.path(first);
        Ok(Picture { task, follows: item.number > first.number && !has_own_start })
    }

    fn cost(&self, picture: &Picture) -> Cost {
        picture.task.cost()
    }

    /// Enough visits a round to fill a GPU, in a million pixels at most. A film's frames are searched
    /// one by one, but read and written on all threads.
    fn inputs_together(&self, _samples: Option<u64>) -> usize {
        if self.is_film() {
            return rayon::current_num_threads();
        }
        let Options { shapes, size, .. } = self.usual;
        (1600 / shapes).min((1 << 20) / (size * size)).clamp(1, 64) as usize
    }

    fn compute(&self, device: Device, picture: &Picture, console: &Console) -> Result<Evolution> {
        Ok(self.compute_all(device, &[picture], console)?.remove(0))
    }

    fn compute_all(
        &self,
        device: Device,
        pictures: &[&Picture],
        console: &Console,
    ) -> Result<Vec<Evolution>> {
        let show = |Progress { generation, rmse, .. }| {
            console.progress(
                generation.into(),
                self.usual.generations.into(),
                format!("RMSE {rmse:.2}"),
            )
        };
        let mut evolver = Evolver::new(device)?;
        if !self.is_film() {
            return Ok(evolver.run_all(&tasks_of(pictures), show)?);
        }
        // After an error the frames are tried again, so the film moves on only at the end.
        let mut kept = self.film.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut film, mut found) = (kept.clone(), Vec::new());
        for frames in pictures.chunk_by(|_, next| next.follows) {
            film = if frames[0].follows { film } else { Film::default() };
            found.extend(evolver.run_film(&mut film, &tasks_of(frames), show)?);
        }
        *kept = film;
        Ok(found)
    }

    fn header(&self, product: Product, done: &Done<Self>) -> Option<Vec<u8>> {
        (product == Product::GifFrame).then(|| done.outcome.drawing.gif_start(self.look).ok())?
    }

    fn footer(&self, product: Product) -> &'static [u8] {
        if product == Product::GifFrame { Drawing::GIF_END } else { &[] }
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
            Product::Ppm => drawing.write_ppm(out, look)?,
            Product::GifFrame => out.write_all(&drawing.gif_frame_of_film(look)?)?,
            Product::Gif => drawing.write_gif(out, look)?,
            Product::Json => drawing.write_json(out)?,
            Product::Preview => done.outcome.write_preview(out)?,
        }
        Ok(())
    }

    fn summary(&self, done: &Done<Self>) -> Summary {
        let Evolution { drawing, rmse, alpha_rmse, candidates, .. } = &done.outcome;
        Summary {
            found: format!("{}, RMSE {rmse:.2}", counted(drawing.shape_count(), "shape")),
            warnings: front::warning(&done.input.task).into_iter().collect(),
            figures: json!({ "shapes": drawing.shape_count(), "rmse": rmse, "candidates": candidates, "alpha_rmse": alpha_rmse }),
        }
    }
}
