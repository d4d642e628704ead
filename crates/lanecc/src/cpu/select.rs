//! Finds the foreground's runs.

use gpuvision_labelling::RunRows;
use gpuvision_samples::{CowSamples, Sample, raster_order, with_samples};
use rayon::prelude::*;

use crate::foreground::{Key, Rule, key_of};

/// A strip's runs stay in the cache from one step to the next.
const STRIP_PIXELS: usize = 1 << 18;
/// Seams are joined on one thread, so they must be a small share of the rows.
const LEAST_STRIP_ROWS: usize = 64;

/// The runs of some consecutive rows.
#[derive(Default)]
pub(crate) struct Strip {
    pub(super) top: usize,
    pub(super) rows: RunRows,
    /// Each run's value, if only equal ones join.
    pub(super) values: Vec<Key>,
    /// The runs' total length.
    pub(super) pixels: u32,
}

pub(super) fn select(mask: &CowSamples, rule: &Rule) -> Vec<Strip> {
    let (_, width, channels) = mask.dim();
    if let (CowSamples::U8(bytes), 1, Some(range)) = (mask, channels, rule.byte_range()) {
        let (low, span) = (*range.start(), range.end() - range.start());
        let is_in_range = move |&[byte]: &[u8; 1]| byte.wrapping_sub(low) <= span;
        return strips(&raster_order(bytes), width, rule, is_in_range);
    }
    with_samples!(CowSamples: mask, array => {
        let samples = raster_order(array);
        match channels {
            1 => strips::<_, 1>(&samples, width, rule, |pixel| rule.accepts(pixel)),
            2 => strips::<_, 2>(&samples, width, rule, |pixel| rule.accepts(pixel)),
            3 => strips::<_, 3>(&samples, width, rule, |pixel| rule.accepts(pixel)),
            _ => strips::<_, 4>(&samples, width, rule, |pixel| rule.accepts(pixel)),
        }
    })
}

fn strips<T: Sample, const CHANNELS: usize>(
    samples: &[T],
    width: usize,
    rule: &Rule,
    is_foreground: impl Fn(&[T; CHANNELS]) -> bool + Sync,
) -> Vec<Strip> {
    let rows = (STRIP_PIXELS / width).max(LEAST_STRIP_ROWS);
    let strip = |(index, pixels): (usize, &[[T; CHANNELS]])| {
        let mut strip = Strip { top: index * rows, ..Strip::default() };
        for (y, row) in pixels.chunks(width).enumerate() {
            strip.rows.push(row, &is_foreground);
            if rule.by_value {
                let value = |x: u32| key_of(&row[x as usize]);
                strip.rows.split_last_row(|x| value(x) != value(x - 1));
                let runs = &strip.rows.runs()[strip.rows.row(y)];
                strip.values.extend(runs.iter().map(|&[start, _]| value(start)));
            }
        }
        strip.pixels = strip.rows.runs().iter().map(|[start, end]| end - start).sum();
        strip
    };
    // One closure type for all pixel types, or rayon would be compiled forty times.
    let chunks: Vec<_> = samples.as_chunks().0.chunks(rows * width).collect();
    in_parallel(chunks.len(), &|index| strip((index, chunks[index])))
}

fn in_parallel(count: usize, strip: &(dyn Fn(usize) -> Strip + Sync)) -> Vec<Strip> {
    (0..count).into_par_iter().map(strip).collect()
}
