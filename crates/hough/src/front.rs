//! What the command and the Python package share: the words of the options, their checks, the
//! estimates and the table.

use gpuvision_interface::Kind::{Float, Integer, Text};
use gpuvision_interface::{Cell, Column, Cost, Mistake, Needs, Table, Words, is_length, require};
use gpuvision_samples::luma_of;
use rayon::prelude::*;

use crate::gpu::{self, GROUP_SAMPLES};
use crate::{Circle, Concentric, DeviceError, Options, Polarity, Shape, View};

pub const SHAPES: Words<Shape> = &[("circle", Shape::Circle), ("ellipse", Shape::Ellipse)];

pub const POLARITIES: Words<Option<Polarity>> = &[
    ("any", None),
    ("bright", Some(Polarity::Bright)),
    ("dark", Some(Polarity::Dark)),
    ("ring", Some(Polarity::Ring)),
];

pub const CONCENTRICS: Words<Concentric> = &[
    ("all", Concentric::All),
    ("best", Concentric::Best),
    ("outer", Concentric::Outer),
    ("inner", Concentric::Inner),
];

/// How many frames of so many samples to gather for one call. Those that have to go up are taken a
/// few at a time, so that one call's copies overlap another's kernels.
pub fn frames_together(samples: u64, are_on_gpu: bool) -> usize {
    let fitting = |total: usize| (total / samples.max(1) as usize).max(1);
    if are_on_gpu {
        fitting(GROUP_SAMPLES).min(View::MOST_FRAMES)
    } else {
        fitting(1 << 23).min(64)
    }
}

/// Refuses what the library would, and values that it would take but not honour.
pub fn check(options: &Options, pixel_size: Option<f64>) -> Result<(), Mistake> {
    let is_found = |coverage| (0.25..=1.0).contains(&coverage);
    require(options.min_coverage.is_none_or(is_found), "`min_coverage` must be from 0.25 to 1")?;
    options.check()?;
    require(pixel_size.is_none_or(|size| size > 0.0), "`pixel_size` must be over 0")?;
    let lengths = [
        ("min_radius", Some(options.min_radius)),
        ("max_radius", options.max_radius),
        ("min_distance", Some(options.min_distance)),
        ("edge_threshold", options.edge_threshold),
        ("pixel_size", pixel_size),
    ];
    let endless = lengths.iter().find(|(_, length)| !length.is_none_or(is_length));
    endless.map_or(Ok(()), |(name, _)| Err(Mistake(format!("`{name}` must be finite"))))
}

/// For a picture of so many pixels and channels.
pub fn cost(pixels: u64, channels: u64, options: &Options) -> Cost {
    let samples = pixels * channels;
    // The host follows the edges of ellipses, whichever device found them.
    let (core_seconds, gpu_seconds, on_host) =
        if options.takes_votes() { (2e-8, 2e-10, 0) } else { (1.2e-8, 6e-10, 12 * pixels) };
    Cost {
        core_seconds: core_seconds * samples as f64,
        most_cores: usize::MAX,
        gpu_seconds: Cost::on_gpu(gpu_seconds * samples as f64, samples),
        needs: Needs {
            on_cpu: 2 * samples + 3 * pixels + on_host,
            on_gpu: 6 * samples + 8 * pixels,
            beside_gpu: on_host,
        },
    }
}

#[rustfmt::skip]
const COLUMNS: &[Column] = &[
    ("label", Integer), ("x", Float), ("y", Float), ("radius", Float),
    ("score", Float), ("coverage", Float), ("polarity", Text),
    ("mean", Float), ("mean_r", Float), ("mean_g", Float), ("mean_b", Float), ("diameter", Float),
    ("a", Float), ("b", Float), ("angle", Float),
];

/// What decides the table's columns.
#[derive(Clone, Copy)]
pub struct Layout {
    pub shape: Shape,
    pub pixel_size: Option<f64>,
}

impl Layout {
    pub fn columns(self) -> Vec<Column<'static>> {
        self.wanted(COLUMNS)
    }

    /// Of a value for each of [`COLUMNS`].
    fn wanted<T: Copy>(self, all: &[T]) -> Vec<T> {
        let is_wanted = |name| match name {
            "diameter" => self.pixel_size.is_some(),
            "a" | "b" | "angle" => self.shape == Shape::Ellipse,
            _ => true,
        };
        all.iter().zip(COLUMNS).filter(|(_, column)| is_wanted(column.0)).map(|it| *it.0).collect()
    }
}

/// The table of a picture's circles.
pub struct Circles {
    circles: Vec<Circle>,
    /// Each circle's, for one channel after another.
    means: Vec<f64>,
    channels: usize,
    layout: Layout,
}

impl Circles {
    /// The table of each frame's circles. The frames have one type and shape, and the means are
    /// taken where they lie.
    pub fn of_frames(
        frames: &[View],
        found: Vec<Vec<Circle>>,
        layout: Layout,
    ) -> Result<Vec<Self>, DeviceError> {
        let channels = frames[0].dim().2;
        let on_host = |(frame, circles): (&View, &Vec<Circle>)| {
            let picture = frame.to_host()?;
            let mean = |at: usize| circles[at / channels].mean_in_channel(&picture, at % channels);
            Ok((0..circles.len() * channels).into_par_iter().map(mean).collect())
        };
        let means: Vec<Vec<f64>> = match frames[0].gpu() {
            Some(gpu) => gpu::Cuda::new(gpu.clone()).means_inside(frames, &found),
            None => frames.par_iter().zip(&found).map(on_host).collect(),
        }?;
        let tables = found.into_iter().zip(means);
        Ok(tables.map(|(circles, means)| Self { circles, means, channels, layout }).collect())
    }
}

impl Table for Circles {
    fn columns(&self) -> Vec<Column<'_>> {
        self.layout.columns()
    }

    fn rows(&self) -> usize {
        self.circles.len()
    }

    fn row(&self, index: usize, take: &mut dyn FnMut(&[Cell])) {
        let (circle, means) =
            (&self.circles[index], &self.means[index * self.channels..][..self.channels]);
        let (grey, [red, green, blue]) = match *means {
            [r, g, b, ..] => (luma_of([r, g, b]), [r, g, b].map(Cell::Float)),
            _ => (means[0], [Cell::Empty; 3]),
        };
        let [a, b] = circle.half_axes();
        let row = [
            (index + 1).into(),
            circle.x.into(),
            circle.y.into(),
            circle.radius.into(),
            circle.score.into(),
            circle.coverage.into(),
            circle.polarity.name().into(),
            grey.into(),
            red,
            green,
            blue,
            self.layout.pixel_size.map(|size| 2.0 * circle.radius * size).into(),
            a.into(),
            b.into(),
            circle.angle().into(),
        ];
        take(&self.layout.wanted(&row));
    }
}
