//! A picture made ready for the search.

use gpuvision_interface::{Cost, Needs};
use gpuvision_samples::{Sample, Samples, is_picture, with_samples};

use crate::outline::{Rect, SUBPIXELS};
use crate::price::{Paint, Paints};
use crate::recipe::Recipe;
use crate::stroke::WIDTH_STEP;
use crate::target::Target;
use crate::{Background, Drawing, Error, Options, ShapeKind, View};

/// A stroke whose width evolves is at most the longer side over this.
const WIDEST_STROKE: i32 = 20;
const MIN_VISITS: u32 = 4;
const MAX_VISITS: u32 = 64;
/// The most pixels that the tables of a round may cover together.
const MAX_TABLE_PIXELS: usize = 3 << 24;
/// No GPU has room for the visits of more pictures at once.
const MAX_TOGETHER: usize = 256;

/// A picture at its working size, and how to redraw it. It is small, whatever the input's size.
#[derive(Clone, Debug)]
pub struct Task {
    pub(crate) target: Target,
    pub(crate) start: Drawing,
    pub(crate) fits_background: bool,
    /// Where shapes are born.
    pub(crate) nursery: Rect,
    /// A stroke's least and greatest width, in subpixels.
    pub(crate) widths: [i32; 2],
    pub(crate) plan: Plan,
    /// The input's greatest sample, and the value of white.
    pub(crate) scale: [f64; 2],
}

/// All that decides the rounds of a search, so that tasks with equal plans can share them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plan {
    pub(crate) shapes: u32,
    pub(crate) resumed: u32,
    pub(crate) kind: ShapeKind,
    pub(crate) paints: Paints,
    pub(crate) generations: u32,
    pub(crate) population: u32,
    pub(crate) crossover: bool,
    /// Whether luck may shake the shapes, as it must not in the middle of a film.
    pub(crate) anneals: bool,
    pub(crate) max_visits: u32,
    pub(crate) seed: u64,
}

impl Task {
    /// Takes a picture indexed `(y, x, channel)`: grey or RGB from 0 to `white`, with or without
    /// alpha. Values outside that range are clamped, and NaN is 0.
    pub fn new(picture: &Samples, white: f64, options: &Options) -> Result<Self, Error> {
        Self::of_view(&picture.into(), white, options)
    }

    /// As [`Self::new`] for a picture that may lie on a GPU. It is shrunk on the host.
    pub fn of_view(picture: &View, white: f64, options: &Options) -> Result<Self, Error> {
        let mut shapes =
            std::iter::once(picture.dim()).chain(options.importance.iter().map(Samples::dim));
        if let Some(odd) = shapes.find(|&dim| !is_picture(dim)) {
            return Err(Error::Shape(odd));
        }
        if !(white.is_finite() && white > 0.0) {
            return Err(Error::Invalid(format!("the value of white must be over 0, not {white}")));
        }
        options.check().map_err(|mistake| Error::Invalid(mistake.0))?;

        let samples = picture.to_host()?;
        let greatest = with_samples!(CowSamples: &samples, array => {
            array.fold(0.0, |greatest: f64, sample| greatest.max(sample.to_f64()))
        });
        let mut target = Target::new(&samples, white, options.size);
        options.importance.iter().try_for_each(|importance| target.weigh(importance))?;
        let (background, fits_background) = background(&mut target, options);
        if background == Paint::CLEAR {
            target.guard_clear_areas();
        }

        let ((height, width, _), frame) = (picture.dim(), target.frame);
        let (size, recipe) = ([width as u32, height as u32], Recipe::from(options));
        let mut start = Drawing { size, frame, background, shapes: Vec::new(), recipe };
        let (widths, mut plan) = (widths(&start)?, Plan::new(options, target.pixels.len()));
        if let Some(resumed) = &options.resume {
            start.shapes = resumed.shapes_in(frame, options.stroke_width.map(|_| widths[0]));
            start
                .shapes
                .iter_mut()
                .for_each(|shape| shape.paint = plan.paints.nearest(shape.paint));
            plan.resumed = start.shapes.len() as u32;
        }
        let scale = [greatest, white];
        Ok(Self { target, start, fits_background, nursery: frame, widths, plan, scale })
    }

    /// Roughly what the search takes.
    #[doc(hidden)]
    pub fn cost(&self) -> Cost {
        let (frame, Plan { shapes, generations, population, .. }) = (self.target.frame, self.plan);
        // The work of a generation goes with the length of all the outlines together.
        let outlines = f64::from(frame.right.max(frame.bottom)) * f64::from(shapes).sqrt();
        let (breeding, placing) = (6e-7 * outlines, 2.5e-3 * f64::from(shapes));
        let core_seconds = placing + breeding * f64::from(generations) * f64::from(population);
        let on_gpu = 48 * self.table_pixels() as u64 + 24 * self.target.pixels.len() as u64;
        Cost {
            core_seconds,
            most_cores: 2,
            // A batch fills the GPU, and one picture is far faster there than on two cores.
            gpu_seconds: Cost::on_gpu(0.0, 0),
            needs: Needs { on_gpu, ..Needs::default() },
        }
    }

    /// How many tasks like this one a search has the memory for.
    pub(crate) fn max_together(&self) -> usize {
        (MAX_TABLE_PIXELS / self.table_pixels()).min(MAX_TOGETHER)
    }

    fn table_pixels(&self) -> usize {
        self.plan.max_visits as usize * self.target.pixels.len()
    }
}

/// The first background, and whether the search may change it.
fn background(target: &mut Target, options: &Options) -> (Paint, bool) {
    let resumed = options.resume.as_ref().map(|drawing| drawing.background);
    let colour = match (options.background, resumed) {
        (Background::Colour(colour), _) => Paint::opaque(colour),
        (Background::Clear, _) | (_, Some(Paint::CLEAR)) => return (Paint::CLEAR, false),
        _ if target.is_opaque() => return (resumed.unwrap_or_else(|| target.mean_colour()), true),
        (_, Some(colour)) => colour,
        (_, None) => return (Paint::CLEAR, false),
    };
    target.flatten(colour);
    (colour, false)
}

fn widths(drawing: &Drawing) -> Result<[i32; 2], Error> {
    let side = drawing.frame.right.max(drawing.frame.bottom) * SUBPIXELS;
    match drawing.pen() {
        Some(pen) if pen > f64::from(side.min(u16::MAX.into())) => Err(Error::Invalid(
            "`stroke_width` is over the picture's longer side, or 255 pixels of the working size"
                .to_owned(),
        )),
        Some(pen) => Ok([(pen.round() as i32).max(1); 2]),
        None => {
            let most = side / WIDEST_STROKE;
            Ok(if most < WIDTH_STEP { [most; 2] } else { [WIDTH_STEP, most - most % WIDTH_STEP] })
        }
    }
}

impl Plan {
    fn new(options: &Options, pixels: usize) -> Self {
        let &Options { kind, generations, population, crossover, seed, .. } = options;
        let paints = Paints::new(options.alpha, &options.palette);
        // More shapes than pixels would all lie on each other, at a quadratic cost and for no gain.
        let shapes = options.shapes.min(pixels as u32);
        let max_visits = ((MAX_TABLE_PIXELS / pixels) as u32)
            .min(shapes.div_ceil(4).clamp(MIN_VISITS, MAX_VISITS));
        Self {
            shapes,
            resumed: 0,
            kind,
            paints,
            generations,
            population,
            crossover,
            anneals: true,
            max_visits,
            seed,
        }
    }
}
