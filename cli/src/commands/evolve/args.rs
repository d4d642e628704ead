//! The options of `gpuvision evolve`.

use std::num::NonZeroU16;
use std::path::PathBuf;

use gpuvision_evolve::front::{self, Alpha, EFFORTS, Given, KINDS, Palette, Pen};
use gpuvision_evolve::{Background, Effort, Look, Options, ShapeKind};
use gpuvision_interface::Mistake;

use super::product::FORMATS;
use crate::args::{BatchArgs, RunArgs, one_of};
use crate::frames::FrameArgs;
use crate::output::format_names;

/// Redraw a picture with a few translucent shapes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gpuvision evolve photo.jpg
  gpuvision evolve photo.jpg -n 500 --shape triangle --effort max -o art.svg -o art.png
  gpuvision evolve photos/*.jpg -n 20 --size 64 --blur 12 -o 'placeholders/{stem}.svg'
  gpuvision evolve photo.jpg --resume shapes.json -n 400 -o shapes.json -o growing.gif
  gpuvision evolve photo.jpg -n 3000 --shape line --stroke-width 1 --alpha 1 \\
      --palette '#000000' --background '#ffffff'
  ffmpeg -i clip.mp4 -f image2pipe -c:v ppm - | gpuvision evolve - --frames all -o clip.gif")]
pub(crate) struct Args {
    #[command(flatten)]
    pub(super) frames: FrameArgs,

    /// The number of shapes, at most [default: 200]
    #[arg(short = 'n', long, value_name = "N", help_heading = "Drawing")]
    shapes: Option<u32>,

    /// What to draw with; a polygon has 3 to 6 corners [default: polygon]
    #[arg(long, value_parser = one_of(KINDS), help_heading = "Drawing")]
    shape: Option<ShapeKind>,

    /// Each shape's own opacity, or one over 0 and up to 1 for all [default: auto]
    #[arg(long, value_name = "auto|A", value_parser = front::alpha, help_heading = "Drawing")]
    alpha: Option<Alpha>,

    /// The width of every line or curve, in the input's pixels; auto lets each evolve, up to a
    /// twentieth of the longer side [default: auto]
    #[arg(long, value_name = "auto|W", value_parser = front::pen, help_heading = "Drawing")]
    stroke_width: Option<Pen>,

    /// The only colours that shapes may take, up to 64 [default: auto]
    #[arg(long, value_name = "auto|#rrggbb,...", value_parser = front::palette, help_heading = "Drawing")]
    palette: Option<Palette>,

    /// What lies under the shapes; auto keeps a picture's transparency [default: auto]
    #[arg(long, value_name = "auto|none|#rrggbb", value_parser = front::background, help_heading = "Drawing")]
    background: Option<Background>,

    /// A grey picture that is bright where the shapes should be spent
    #[arg(long, value_name = "FILE", help_heading = "Drawing")]
    pub(super) importance: Option<PathBuf>,

    /// Go on from these shapes: for more generations, more shapes or another picture. The
    /// options that they were made with become the defaults
    #[arg(long, value_name = "FILE.json", help_heading = "Drawing")]
    pub(super) resume: Option<PathBuf>,

    /// How hard to search: a preset of --generations and --population
    #[arg(long, default_value = "default", value_parser = one_of(EFFORTS), help_heading = "Search")]
    effort: Effort,

    /// How many times each shape is visited [default: by --effort]
    #[arg(long, value_name = "G", help_heading = "Search")]
    generations: Option<u32>,

    /// How many variants of a shape are bred at a time [default: by --effort]
    #[arg(long, value_name = "P", help_heading = "Search")]
    population: Option<u32>,

    /// Decides every random choice, on any device
    #[arg(long, value_name = "S", default_value_t = Options::default().seed, help_heading = "Search")]
    seed: u64,

    /// The longer side at which the search works; a picture is never enlarged [default: 256]
    #[arg(long, value_name = "PX", help_heading = "Search")]
    size: Option<u32>,

    /// The drawing, as .svg, .png, .ppm, .gif or .json; may be repeated. With --frames, one .gif or
    /// .ppm holds the whole film [default: {stem}.svg, or {stem}_{frame}.svg]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub(super) output: Vec<PathBuf>,

    /// The format of standard output [default: svg]
    #[arg(long, value_parser = format_names(FORMATS), help_heading = "Output")]
    pub(super) format: Option<String>,

    /// The longer side of a PNG, PPM or GIF [default: the input's; for a GIF, at most 640]
    #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u16).range(1..=16_384), help_heading = "Output")]
    pub(super) output_size: Option<u16>,

    /// A Gaussian blur of the SVG, PNG and PPM, as a standard deviation in the input's pixels
    #[arg(long, value_name = "PX", help_heading = "Output")]
    pub(super) blur: Option<f64>,

    /// The input and the drawing side by side
    #[arg(long, value_name = "FILE.png", help_heading = "Output")]
    pub(super) preview: Option<PathBuf>,

    #[command(flatten)]
    pub(super) batch: BatchArgs,

    #[command(flatten)]
    pub(crate) run: RunArgs,
}

impl Args {
    pub(super) fn given(&self) -> Given {
        let &Self {
            shapes,
            shape,
            alpha,
            background,
            effort,
            generations,
            population,
            size,
            seed,
            ..
        } = self;
        Given {
            shapes,
            kind: shape,
            alpha,
            stroke_width: self.stroke_width,
            palette: self.palette.clone(),
            background,
            effort,
            generations,
            population,
            size,
            seed,
        }
    }

    pub(super) fn look(&self) -> Result<Look, Mistake> {
        let mut look = front::look(self.blur.unwrap_or(0.0))?;
        look.size = self.output_size.and_then(NonZeroU16::new);
        Ok(look)
    }
}
