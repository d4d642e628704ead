//! Finds the foreground's runs, 64 pixels at a time.

use std::ops::Range;

use gpuvision_samples::{Sample, Samples, raster_order, with_samples};
use rayon::prelude::*;

/// A strip's runs stay in the cache from one step to the next.
const STRIP_PIXELS: usize = 1 << 18;
/// Seams are joined on one thread, so they must be a small share of the rows.
const LEAST_STRIP_ROWS: usize = 64;

/// The columns `start..end` of one row.
pub(super) type Run = [u32; 2];

/// The runs of some consecutive rows, in raster order.
pub(crate) struct Strip {
    pub(super) top: usize,
    pub(super) width: usize,
    /// Each run's start, then its end.
    edges: Vec<u32>,
    /// Where each row's runs start, and where the last row's end.
    row_starts: Vec<u32>,
}

impl Strip {
    pub(super) fn height(&self) -> usize {
        self.row_starts.len() - 1
    }

    pub(super) fn runs(&self) -> &[Run] {
        self.edges.as_chunks().0
    }

    /// The indices of one row's runs.
    pub(super) fn row(&self, row: usize) -> Range<usize> {
        self.row_starts[row] as usize..self.row_starts[row + 1] as usize
    }

    fn push_row(&mut self, words: impl Iterator<Item = u64>) {
        let mut previous = 0;
        for (x, word) in (0..).step_by(64).zip(words) {
            let mut edges = word ^ (word << 1 | previous >> 63);
            self.edges.extend((0..edges.count_ones()).map(|_| {
                let bit = edges.trailing_zeros();
                edges &= edges - 1;
                (x + u64::from(bit)) as u32
            }));
            previous = word;
        }
        if previous >> 63 == 1 {
            self.edges.push(self.width as u32);
        }
        self.row_starts.push((self.edges.len() / 2) as u32);
    }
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
            let mut strip =
                Strip { top: index * rows, width, edges: Vec::new(), row_starts: vec![0] };
            for row in pixels.chunks(width) {
                strip.push_row(row.chunks(64).map(|pixels| pack(pixels, &is_foreground)));
            }
            strip
        });
    strips.collect()
}

/// Up to 64 pixels as bits, the first lowest. Both loops are written so that they vectorise.
fn pack<P>(pixels: &[P], is_foreground: impl Fn(&P) -> bool) -> u64 {
    /// Moves the low bit of each of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;

    let mut flags = [0_u8; 64];
    for (flag, pixel) in flags.iter_mut().zip(pixels) {
        *flag = is_foreground(pixel).into();
    }
    let bytes = flags
        .as_chunks()
        .0
        .iter()
        .map(|&eight| u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56);
    bytes.rev().fold(0, |word, byte| word << 8 | byte)
}
