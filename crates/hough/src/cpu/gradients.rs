//! The gradient of a level, by a 5x5 Sobel filter.

use super::shrink::{Level, Planes, around, pad, smooth};
use crate::constants::{BIN_SHIFT, SAMPLES_A_SIDE};
use crate::noise::BINS;
use crate::pyramid::Size;

/// The gradients of all channels at one pixel.
#[derive(Default)]
pub(super) struct Gradient {
    /// The structure tensor.
    xx: f32,
    xy: f32,
    yy: f32,
    /// The gradient of the brightness, in which the second channel counts twice.
    uphill: [f32; 2],
}

impl Gradient {
    /// At column `x` of each channel's five rows.
    #[inline(always)]
    pub(super) fn at(channels: &[[&[f32]; 5]], x: usize) -> Self {
        let mut sum = Self::default();
        for (channel, rows) in channels.iter().enumerate() {
            let (mut patch, mut smoothed, mut sloped) = ([[0.0; 5]; 5], [0.0; 5], [0.0; 5]);
            for (taps, row) in patch.iter_mut().zip(rows) {
                let inside = row.get(x.wrapping_sub(2)..).and_then(<[f32]>::first_chunk).copied();
                *taps = inside.unwrap_or_else(|| around(x, row.len()).map(|x| row[x]));
            }
            let [a, b, c, d, e] = patch;
            for tap in 0..5 {
                let column = [a[tap], b[tap], c[tap], d[tap], e[tap]];
                (smoothed[tap], sloped[tap]) = (smooth(column), slope(column));
            }
            let (dx, dy) = (slope(smoothed), smooth(sloped));
            let weight = if channel == 1 { 2.0 } else { 1.0 };
            sum.xx += dx * dx;
            sum.xy += dx * dy;
            sum.yy += dy * dy;
            sum.uphill = [sum.uphill[0] + weight * dx, sum.uphill[1] + weight * dy];
        }
        sum
    }

    /// The direction in which the colour changes fastest (Di Zenzo, 1986), towards the brighter
    /// side.
    #[inline(always)]
    pub(super) fn normal(&self) -> [f32; 2] {
        let power = self.xx + self.yy;
        let (half_difference, xy) = (0.5 * (self.xx - self.yy) / power, self.xy / power);
        let major = half_difference.abs() + (half_difference * half_difference + xy * xy).sqrt();
        let [x, y] = if half_difference >= 0.0 { [major, xy] } else { [xy, major] };
        let length = (x * x + y * y).sqrt();
        let length = if x * self.uphill[0] + y * self.uphill[1] < 0.0 { -length } else { length };
        [x / length, y / length]
    }
}

/// The derivative filter, with a gain of 8.
fn slope([a, b, _, d, e]: [f32; 5]) -> f32 {
    (e - a) + 2.0 * (d - b)
}

/// Computes the power of a whole row's gradients, in loops that vectorise.
pub(super) struct RowFilter<'a> {
    planes: &'a Planes,
    smoothed: Vec<f32>,
    sloped: Vec<f32>,
}

impl<'a> RowFilter<'a> {
    pub(super) fn new(planes: &'a Planes) -> Self {
        let padded = vec![0.0; planes.size.width as usize + 4];
        Self { planes, smoothed: padded.clone(), sloped: padded }
    }

    #[inline(always)]
    pub(super) fn powers(&mut self, y: usize, powers: &mut [f32]) {
        let width = powers.len();
        powers.fill(0.0);
        for channel in 0..self.planes.channels {
            let [a, b, c, d, e] = self.planes.rows_around(channel, y).map(|row| &row[..width]);
            let (smoothed, sloped) =
                (&mut self.smoothed[2..][..width], &mut self.sloped[2..][..width]);
            for x in 0..width {
                let column = [a[x], b[x], c[x], d[x], e[x]];
                (smoothed[x], sloped[x]) = (smooth(column), slope(column));
            }
            pad(&mut self.smoothed);
            pad(&mut self.sloped);
            let taps = self.smoothed.windows(5).zip(self.sloped.windows(5));
            for (power, (s, d)) in powers.iter_mut().zip(taps) {
                let dx = slope([s[0], s[1], s[2], s[3], s[4]]);
                let dy = smooth([d[0], d[1], d[2], d[3], d[4]]);
                *power += dx * dx + dy * dy;
            }
        }
    }
}

pub(super) fn histogram(level: &Level) -> Vec<u32> {
    let Size { width, height } = level.size();
    let (mut counts, mut powers) = (vec![0; BINS], vec![0.0; width as usize]);
    let columns: Vec<usize> = lattice(width).collect();
    for y in lattice(height) {
        RowFilter::new(&level.around(y..y + 1)).powers(y, &mut powers);
        for power in columns.iter().map(|&x| powers[x]).filter(|power| power.is_finite()) {
            counts[(power.to_bits() >> BIN_SHIFT) as usize] += 1;
        }
    }
    counts
}

/// Evenly spread places along a side, the same from either end.
fn lattice(side: u32) -> impl Iterator<Item = usize> {
    let count = side.min(SAMPLES_A_SIDE);
    let from_end = move |index: u32| (2 * index + 1) * side / (2 * count);
    let place = move |index: u32| match 2 * index < count {
        true => from_end(index),
        false => side - 1 - from_end(count - 1 - index),
    };
    (0..count).map(move |index| place(index) as usize)
}
