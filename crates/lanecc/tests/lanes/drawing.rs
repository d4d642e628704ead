//! Masks of known lines, and the lanes that are found in them.

use std::num::NonZeroU32;
use std::ops::Range;

use gpuvision_lanecc::{Device, Labeler, Lane, LaneError, LaneOptions, Options, Road};
use ndarray::{Array2, Axis, s};

pub(crate) const FRAME: [usize; 2] = [1280, 720];

pub(crate) fn blank() -> Array2<u8> {
    Array2::zeros((FRAME[1], FRAME[0]))
}

/// The straight line from the vanishing point with this many columns a row.
pub(crate) fn ray(slope: f64) -> impl Fn(f64) -> f64 + Copy {
    move |y| 640.0 + slope * (y - 240.0)
}

/// Paints the line `x(y)` in `rows`, `width` columns wide.
pub(crate) fn paint(
    mask: &mut Array2<u8>,
    x: impl Fn(f64) -> f64,
    rows: impl IntoIterator<Item = usize>,
    width: f64,
    value: u8,
) {
    for y in rows {
        let [left, right] = [-0.5, 0.5]
            .map(|side| ((x(y as f64) + side * width).ceil() as usize).min(mask.ncols()));
        mask.slice_mut(s![y, left..right]).fill(value);
    }
}

/// Rays 10 pixels thick, each a slope and its painted rows.
pub(crate) fn rays(lines: &[(f64, Range<usize>)]) -> Array2<u8> {
    let mut mask = blank();
    for (slope, rows) in lines {
        paint(&mut mask, ray(*slope), rows.clone(), 10.0 * slope.hypot(1.0), 1);
    }
    mask
}

pub(crate) fn attempt(
    mask: Array2<u8>,
    by_value: bool,
    lanes: &LaneOptions,
) -> Result<Road, LaneError> {
    let mut options = Options::default();
    (options.runs, options.by_value) = (true, by_value);
    let mask = mask.insert_axis(Axis(2)).into();
    Labeler::new(Device::Cpu).unwrap().run(&mask, &options).unwrap().lanes(lanes)
}

pub(crate) fn lanes(mask: Array2<u8>) -> Road {
    attempt(mask, false, &LaneOptions::default()).unwrap()
}

pub(crate) fn in_the_frame() -> LaneOptions {
    let mut options = LaneOptions::default();
    options.frame_size = Some(FRAME.map(|side| NonZeroU32::new(side as u32).unwrap()));
    options
}

/// The lanes with the options that `set` changes.
pub(crate) fn lanes_with(mask: Array2<u8>, set: impl FnOnce(&mut LaneOptions)) -> Vec<Lane> {
    let mut options = LaneOptions::default();
    set(&mut options);
    attempt(mask, false, &options).unwrap().lanes
}

/// The farthest that a lane's points lie from `x(y)` along their rows.
pub(crate) fn error(lane: &Lane, x: impl Fn(f64) -> f64) -> f64 {
    lane.points.iter().map(|&[found, y]| (found - x(y)).abs()).fold(0.0, f64::max)
}

/// Its first and last sampled row, from the top.
pub(crate) fn reach(lane: &Lane) -> [f64; 2] {
    [lane.points[lane.points.len() - 1][1], lane.points[0][1]]
}
