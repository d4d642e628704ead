//! Builds the pyramid.

use std::borrow::Cow;
use std::ops::Range;

use gpuvision_samples::{CowSamples, Sample, with_samples};
use ndarray::{ArrayView3, s};
use rayon::prelude::*;

use crate::pyramid::Size;

/// The rows that a thread takes at once.
pub(super) const STRIP_ROWS: usize = 32;

/// One level of the picture. The finest is made into floats a strip at a time, in the cache.
pub(crate) enum Level<'a> {
    Stored(CowSamples<'a>),
    Shrunk(Planes),
}

/// Some rows of a level, each with one channel after another.
#[derive(Clone)]
pub(crate) struct Planes {
    pub(super) size: Size,
    pub(super) channels: usize,
    top: usize,
    values: Vec<f32>,
}

impl Level<'_> {
    pub(super) fn size(&self) -> Size {
        match self {
            Self::Stored(picture) => {
                let (height, width, _) = picture.dim();
                Size { width: width as u32, height: height as u32 }
            }
            Self::Shrunk(planes) => planes.size,
        }
    }

    /// What a 5x5 filter needs for these rows.
    pub(super) fn around(&self, rows: Range<usize>) -> Cow<'_, Planes> {
        match self {
            Self::Stored(picture) => {
                let (size, (height, _, channels)) = (self.size(), picture.dim());
                let (top, bottom) = (rows.start.saturating_sub(2), (rows.end + 2).min(height));
                let values = with_samples!(CowSamples: picture, array => split(array.slice(s![top..bottom, .., ..])));
                Cow::Owned(Planes { size, channels, top, values })
            }
            Self::Shrunk(planes) => Cow::Borrowed(planes),
        }
    }
}

impl Planes {
    /// The five rows around `y`. Beyond the frame its outermost pixels repeat.
    pub(super) fn rows_around(&self, channel: usize, y: usize) -> [&[f32]; 5] {
        let (width, height) = (self.size.width as usize, self.size.height as usize);
        let row =
            |y: usize| &self.values[((y - self.top) * self.channels + channel) * width..][..width];
        around(y, height).map(row)
    }
}

/// The five indices around `middle`, kept under `size`.
pub(super) fn around(middle: usize, size: usize) -> [usize; 5] {
    [0, 1, 2, 3, 4].map(|tap| (middle + tap).saturating_sub(2).min(size - 1))
}

/// Repeats the outermost values of a row into the two spare places at each of its ends.
pub(super) fn pad(row: &mut [f32]) {
    let end = row.len() - 2;
    let (first, last) = (row[2], row[end - 1]);
    row[..2].fill(first);
    row[end..].fill(last);
}

/// The binomial filter, with a gain of 16.
pub(super) fn smooth([a, b, c, d, e]: [f32; 5]) -> f32 {
    (a + e) + 4.0 * (b + d) + 6.0 * c
}

pub(super) fn shrink(picture: CowSamples, level_count: usize) -> Vec<Level> {
    let channels = picture.dim().2;
    let mut pyramid = vec![Level::Stored(picture)];
    for level in 1..level_count {
        pyramid.push(Level::Shrunk(halve(&pyramid[level - 1], channels)));
    }
    pyramid
}

fn split<T: Sample>(rows: ArrayView3<T>) -> Vec<f32> {
    let (samples, (_, width, channels)) = (rows.as_standard_layout(), rows.dim());
    let samples = samples.as_slice().expect("the layout is standard");
    let convert = |sample: &T| sample.to_f64() as f32;
    if channels == 1 {
        return samples.iter().map(convert).collect();
    }
    let mut values = Vec::with_capacity(samples.len());
    for row in samples.chunks(width * channels) {
        for channel in 0..channels {
            values.extend(row.chunks_exact(channels).map(|pixel| convert(&pixel[channel])));
        }
    }
    values
}

fn halve(fine: &Level, channels: usize) -> Planes {
    let (Size { width, height }, size) = (fine.size(), fine.size().halved());
    let mut values = vec![0.0; size.pixels() * channels];
    let strips = values.par_chunks_mut(STRIP_ROWS * channels * size.width as usize);
    strips.enumerate().for_each(|(strip, rows)| {
        let top = 2 * strip * STRIP_ROWS;
        let fine = fine.around(top..top + 2 * STRIP_ROWS);
        let mut columns = vec![0.0; width as usize + 4];
        for (index, row) in rows.chunks_mut(size.width as usize).enumerate() {
            let [a, b, c, d, e] = fine.rows_around(index % channels, top + 2 * (index / channels));
            for (x, column) in columns[2..][..a.len()].iter_mut().enumerate() {
                *column = blend([a[x], b[x], c[x], d[x], e[x]], height);
            }
            pad(&mut columns);
            for (x, value) in row.iter_mut().enumerate() {
                let taps = &columns[2 * x..][..5];
                *value = blend([taps[0], taps[1], taps[2], taps[3], taps[4]], width);
            }
        }
    });
    Planes { size, channels, top: 0, values }
}

/// A coarse pixel lies on the middle tap if the fine side is odd, and half a pixel on if it is
/// even.
fn blend(taps: [f32; 5], side: u32) -> f32 {
    let [_, b, c, d, e] = taps;
    if side % 2 == 1 { smooth(taps) * 0.0625 } else { ((b + e) + 3.0 * (c + d)) * 0.125 }
}
