//! Builds the pyramid.

use gpuvision_samples::{Sample, Samples, raster_order, with_samples};
use rayon::prelude::*;

use crate::pyramid::Size;

/// One level of the picture, a channel after another.
pub(crate) struct Planes {
    pub(super) size: Size,
    pub(super) channels: usize,
    values: Vec<f32>,
}

impl Planes {
    /// The planes whose rows `fill` writes, given scratch space, a channel and a row's index.
    fn from_rows(
        size: Size,
        channels: usize,
        fill: impl Fn(&mut Vec<f32>, usize, usize, &mut [f32]) + Sync,
    ) -> Self {
        let (mut values, height) = (vec![0.0; size.pixels() * channels], size.height as usize);
        let rows = values.par_chunks_mut(size.width as usize).enumerate();
        rows.for_each_init(Vec::new, |scratch, (index, row)| {
            fill(scratch, index / height, index % height, row);
        });
        Self { size, channels, values }
    }

    /// The five rows around `y`. Beyond the frame its outermost pixels repeat.
    pub(super) fn rows_around(&self, channel: usize, y: usize) -> [&[f32]; 5] {
        let (width, height) = (self.size.width as usize, self.size.height as usize);
        around(y, height).map(|y| &self.values[(channel * height + y) * width..][..width])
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

pub(super) fn shrink(picture: &Samples, sizes: &[Size]) -> Vec<Planes> {
    let channels = picture.dim().2;
    let finest = with_samples!(picture, array => split(&raster_order(array), sizes[0], channels));
    let mut pyramid = vec![finest];
    for level in 1..sizes.len() {
        pyramid.push(halve(&pyramid[level - 1]));
    }
    pyramid
}

fn split<T: Sample>(samples: &[T], size: Size, channels: usize) -> Planes {
    Planes::from_rows(size, channels, |_, channel, y, row| {
        let samples = &samples[y * row.len() * channels..][..row.len() * channels];
        let convert = |(value, sample): (&mut f32, &T)| *value = sample.to_f64() as f32;
        match channels {
            1 => row.iter_mut().zip(samples).for_each(convert),
            _ => row.iter_mut().zip(samples[channel..].iter().step_by(channels)).for_each(convert),
        }
    })
}

fn halve(fine: &Planes) -> Planes {
    let Size { width, height } = fine.size;
    Planes::from_rows(fine.size.halved(), fine.channels, |columns, channel, y, row| {
        columns.resize(width as usize + 4, 0.0);
        let [a, b, c, d, e] = fine.rows_around(channel, 2 * y);
        for (x, column) in columns[2..][..a.len()].iter_mut().enumerate() {
            *column = blend([a[x], b[x], c[x], d[x], e[x]], height);
        }
        pad(columns);
        for (x, value) in row.iter_mut().enumerate() {
            *value = blend(std::array::from_fn(|tap| columns[2 * x + tap]), width);
        }
    })
}

/// A coarse pixel lies on the middle tap if the fine side is odd, and half a pixel on if it is even.
fn blend(taps: [f32; 5], side: u32) -> f32 {
    let [_, b, c, d, e] = taps;
    if side % 2 == 1 { smooth(taps) * 0.0625 } else { ((b + e) + 3.0 * (c + d)) * 0.125 }
}
