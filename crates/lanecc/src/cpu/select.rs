//! Finds the foreground's runs.

use gpuvision_labelling::RunRows;
use gpuvision_samples::{Sample, Samples, raster_order, with_samples};
use rayon::prelude::*;

/// A strip's runs stay in the cache from one step to the next.
const STRIP_PIXELS: usize = 1 << 18;
/// Seams are joined on one thread, so they must be a small share of the rows.
const LEAST_STRIP_ROWS: usize = 64;

/// The runs of some consecutive rows.
pub(crate) struct Strip {
    pub(super) top: usize,
    pub(super) width: usize,
    pub(super) rows: RunRows,
}

pub(super) fn select(mask: &Samples) -> Vec<Strip> {
    let (_, width, channels) = mask.dim();
    with_samples!(mask, array => {
        let samples = raster_order(array);
        match channels {
            1 => strips(&samples, width, |&[grey]| is_set(grey)),
            2 => strips(&samples, width, |&[grey, alpha]| is_set(grey) & is_set(alpha)),
            3 => strips(&samples, width, |&[r, g, b]| is_set(r) | is_set(g) | is_set(b)),
            _ => strips(&samples, width, |&[r, g, b, alpha]| (is_set(r) | is_set(g) | is_set(b)) & is_set(alpha)),
        }
    })
}

/// NaN is neither above nor below zero.
fn is_set<T: Sample>(sample: T) -> bool {
    sample.partial_cmp(&T::default()).is_some_and(|order| order.is_ne())
}

fn strips<T: Sample, const CHANNELS: usize>(
    samples: &[T],
    width: usize,
    is_foreground: impl Fn(&[T; CHANNELS]) -> bool + Sync,
) -> Vec<Strip> {
    let rows = (STRIP_PIXELS / width).max(LEAST_STRIP_ROWS);
    let strips =
        samples.as_chunks().0.par_chunks(rows * width).enumerate().map(|(index, pixels)| {
            let mut strip = Strip { top: index * rows, width, rows: RunRows::default() };
            pixels.chunks(width).for_each(|row| strip.rows.push(row, &is_foreground));
            strip
        });
    strips.collect()
}
