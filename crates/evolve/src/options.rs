//! What to draw, and how hard to search.

use std::num::NonZeroU8;
use std::ops::RangeInclusive;

use gpuvision_interface::{Mistake, is_length, require};

use crate::price::MAX_INKS;
use crate::recipe::{Background, Recipe, ShapeKind};
use crate::{Drawing, Samples};

/// Presets of [`Options::generations`] and [`Options::population`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// For previews and placeholders.
    Fast,
    /// Within a few percent of the least error.
    #[default]
    Default,
    /// For a picture to keep.
    Max,
}

/// What to draw, and how hard to search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The most shapes to use, within [`Options::SHAPES`].
    pub shapes: u32,
    /// What they are.
    pub kind: ShapeKind,
    /// Every shape's opacity, in 255ths. By default, each has its own.
    pub alpha: Option<NonZeroU8>,
    /// Every stroke's width, in the input's pixels. By default each has its own, up to a twentieth
    /// of the longer side.
    pub stroke_width: Option<f64>,
    /// Up to [`Options::MAX_PALETTE`] reds, greens and blues, of which each shape takes the one that
    /// gains most. With none, as by default, it takes any colour.
    pub palette: Vec<[u8; 3]>,
    /// What lies under them.
    pub background: Background,
    /// Where to spend them: a picture of any size, whose brightness weighs each pixel's error.
    pub importance: Option<Samples>,
    pub(crate) resume: Option<Drawing>,
    /// How many times each shape is visited, within [`Options::GENERATIONS`].
    pub generations: u32,
    /// How many variants of a shape are bred at a time, within [`Options::POPULATION`].
    pub population: u32,
    /// Whether some of the variants are crosses, as by default, or all are mutants. For the benchmark.
    #[doc(hidden)]
    pub crossover: bool,
    /// The longer side at which the search works, within [`Options::SIZE`]. Nothing is enlarged.
    pub size: u32,
    /// Decides every random choice.
    pub seed: u64,
}

impl Options {
    /// The limits of [`Options::shapes`].
    pub const SHAPES: RangeInclusive<u32> = 1..=20_000;
    /// The limits of [`Options::generations`].
    pub const GENERATIONS: RangeInclusive<u32> = 0..=1_000_000;
    /// The limits of [`Options::population`].
    pub const POPULATION: RangeInclusive<u32> = 1..=128;
    /// The limits of [`Options::size`].
    pub const SIZE: RangeInclusive<u32> = 1..=2048;
    /// The most colours of [`Options::palette`].
    pub const MAX_PALETTE: usize = MAX_INKS;

    /// 200 polygons at a size of 256, with this effort.
    pub fn with_effort(effort: Effort) -> Self {
        let (generations, population) = match effort {
            Effort::Fast => (7, 16),
            Effort::Default => (72, 32),
            Effort::Max => (900, 32),
        };
        Self {
            shapes: 200,
            kind: ShapeKind::default(),
            alpha: None,
            stroke_width: None,
            palette: Vec::new(),
            background: Background::default(),
            importance: None,
            resume: None,
            generations,
            population,
            crossover: true,
            size: 256,
            seed: 0,
        }
    }

    /// Goes on from a drawing, whose shapes are stretched over the picture. The number, kind and
    /// alpha of the shapes, the pen, the palette, the background and the size become those that it
    /// was made with.
    pub fn resume_from(&mut self, drawing: Drawing) {
        Recipe {
            shapes: self.shapes,
            kind: self.kind,
            alpha: self.alpha,
            stroke_width: self.stroke_width,
            palette: self.palette,
            background: self.background,
            size: self.size,
        } = drawing.recipe.clone();
        self.resume = Some(drawing);
    }

    pub(crate) fn check(&self) -> Result<(), Mistake> {
        let is_a_width = self.stroke_width.is_none_or(|width| is_length(width) && width > 0.0);
        require(is_a_width, "`stroke_width` must be more than 0")?;
        require(
            self.palette.len() <= MAX_INKS,
            &format!("`palette` has at most {MAX_INKS} colours"),
        )?;
        let counts = [
            ("shapes", self.shapes, Self::SHAPES),
            ("generations", self.generations, Self::GENERATIONS),
            ("population", self.population, Self::POPULATION),
            ("size", self.size, Self::SIZE),
        ];
        let outside = counts.into_iter().find(|(_, value, limits)| !limits.contains(value));
        outside.map_or(Ok(()), |(name, _, limits)| {
            Err(Mistake(format!("`{name}` must be from {} to {}", limits.start(), limits.end())))
        })
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::with_effort(Effort::default())
    }
}

impl From<&Options> for Recipe {
    fn from(options: &Options) -> Self {
        let &Options { shapes, kind, alpha, stroke_width, background, size, .. } = options;
        Self {
            shapes,
            kind,
            alpha,
            stroke_width,
            palette: options.palette.clone(),
            background,
            size,
        }
    }
}
