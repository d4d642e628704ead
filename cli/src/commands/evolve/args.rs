//! The options of `gpuvision evolve`.

use std::num::{NonZeroU8, NonZeroU16};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::RangedI64ValueParser;
use gpuvision_evolve::{Background, Drawing, Effort, Look, Options, ShapeKind};

use super::FORMATS;
use crate::args::{BatchArgs, RunArgs, number_in, one_of};
use crate::output::format_names;

const OUTPUT_SIZES: RangeInclusive<u32> = 1..=16_384;
const KINDS: &[(&str, ShapeKind)] = &[
    ("polygon", ShapeKind::Polygon),
    ("triangle", ShapeKind::Triangle),
    ("rectangle", ShapeKind::Rectangle),
    ("ellipse", ShapeKind::Ellipse),
    ("mixed", ShapeKind::Mixed),
];
const EFFORTS: &[(&str, Effort)] =
    &[("fast", Effort::Fast), ("default", Effort::Default), ("max", Effort::Max)];

/// Redraw a picture with a few translucent shapes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gpuvision evolve photo.jpg
  gpuvision evolve photo.jpg -n 500 --shape triangle --effort max -o art.svg -o art.png
  gpuvision evolve photos/*.jpg -n 20 --size 64 --blur 12 -o 'placeholders/{stem}.svg'
  gpuvision evolve photo.jpg --resume shapes.json -n 400 -o shapes.json -o film.gif")]
pub(crate) struct Args {
    /// The number of shapes, at most [default: 200]
    #[arg(short = 'n', long, value_name = "N", value_parser = within(Options::SHAPES), help_heading = "Drawing")]
    shapes: Option<u32>,

    /// What to draw with; a polygon has 3 to 6 corners [default: polygon]
    #[arg(long, value_parser = one_of(KINDS), help_heading = "Drawing")]
    shape: Option<ShapeKind>,

    /// Each shape's own opacity, or one over 0 and up to 1 for all [default: auto]
    #[arg(long, value_name = "auto|A", value_parser = alpha, help_heading = "Drawing")]
    alpha: Option<Alpha>,

    /// What lies under the shapes; auto keeps a picture's transparency [default: auto]
    #[arg(long, value_name = "auto|none|#rrggbb", value_parser = background, help_heading = "Drawing")]
    background: Option<Background>,

    /// A grey picture that is bright where the shapes should be spent
    #[arg(long, value_name = "MASK", help_heading = "Drawing")]
    pub(super) importance: Option<PathBuf>,

    /// Go on from these shapes: for more generations, more shapes or the next frame of a film. The
    /// options that they were made with become the defaults
    #[arg(long, value_name = "FILE.json", help_heading = "Drawing")]
    pub(super) resume: Option<PathBuf>,

    /// How hard to search: a preset of --generations and --population
    #[arg(long, default_value = "default", value_parser = one_of(EFFORTS), help_heading = "Search")]
    effort: Effort,

    /// How many times each shape is visited [default: by --effort]
    #[arg(long, value_name = "G", value_parser = within(Options::GENERATIONS), help_heading = "Search")]
    generations: Option<u32>,

    /// How many variants of a shape are bred at a time [default: by --effort]
    #[arg(long, value_name = "P", value_parser = within(Options::POPULATION), help_heading = "Search")]
    population: Option<u32>,

    /// Decides every random choice, on any device
    #[arg(long, value_name = "S", default_value_t = Options::default().seed, help_heading = "Search")]
    seed: u64,

    /// The longer side at which the search works; a picture is never enlarged [default: 256]
    #[arg(long, value_name = "PX", value_parser = within(Options::SIZE), help_heading = "Search")]
    size: Option<u32>,

    /// The drawing, as .svg, .png, .gif or .json; may be repeated [default: {stem}.svg]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub(super) output: Vec<PathBuf>,

    /// The format of standard output [default: svg]
    #[arg(long, value_parser = format_names(FORMATS), help_heading = "Output")]
    pub(super) format: Option<String>,

    /// The longer side of a PNG or GIF [default: the input's; for a GIF, at most 640]
    #[arg(long, value_name = "PX", value_parser = within(OUTPUT_SIZES), help_heading = "Output")]
    pub(super) output_size: Option<u32>,

    /// A Gaussian blur of the SVG and PNG, as a standard deviation in the input's pixels
    #[arg(long, value_name = "PX", value_parser = number_in(0.0..=10_000.0), help_heading = "Output")]
    pub(super) blur: Option<f64>,

    /// The input and the drawing side by side
    #[arg(long, value_name = "FILE.png", help_heading = "Output")]
    pub(super) preview: Option<PathBuf>,

    #[command(flatten)]
    pub(super) batch: BatchArgs,

    #[command(flatten)]
    pub(crate) run: RunArgs,
}

/// Wrapped, since clap would take an `Option` for an absent argument.
#[derive(Clone, Copy)]
struct Alpha(Option<NonZeroU8>);

impl Args {
    pub(super) fn options(&self, resumed: Option<&Drawing>) -> Options {
        let mut options = Options::with_effort(self.effort);
        if let Some(drawing) = resumed {
            options.resume_from(drawing.clone());
        }
        options.shapes = self.shapes.unwrap_or(options.shapes);
        options.kind = self.shape.unwrap_or(options.kind);
        options.alpha = self.alpha.map_or(options.alpha, |alpha| alpha.0);
        options.background = self.background.unwrap_or(options.background);
        options.generations = self.generations.unwrap_or(options.generations);
        options.population = self.population.unwrap_or(options.population);
        options.size = self.size.unwrap_or(options.size);
        options.seed = self.seed;
        options
    }

    pub(super) fn look(&self) -> Look {
        let mut look = Look::default();
        look.blur = self.blur.unwrap_or(look.blur);
        look.size = self.output_size.and_then(|size| NonZeroU16::new(size as u16));
        look
    }
}

fn within(limits: RangeInclusive<u32>) -> RangedI64ValueParser<u32> {
    (i64::from(*limits.start())..=i64::from(*limits.end())).into()
}

fn alpha(text: &str) -> Result<Alpha, &'static str> {
    match text.parse::<f64>() {
        Ok(share) if share > 0.0 && share <= 1.0 => {
            Ok(Alpha(NonZeroU8::new((255.0 * share).round().max(1.0) as u8)))
        }
        _ if text == "auto" => Ok(Alpha(None)),
        _ => Err("expected auto, or a number over 0 and up to 1"),
    }
}

fn background(text: &str) -> Result<Background, &'static str> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    match (text, u32::from_str_radix(digits, 16).map(u32::to_be_bytes)) {
        ("auto", _) => Ok(Background::Auto),
        ("none", _) => Ok(Background::Clear),
        (_, Ok([_, colour @ ..])) if digits.len() == 6 && !digits.starts_with('+') => {
            Ok(Background::Colour(colour))
        }
        _ => Err("expected auto, none or #rrggbb"),
    }
}
