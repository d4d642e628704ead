//! One axis of the Gaussian filter.

use std::borrow::Cow;

use gpuvision_regions::Scale;
use gpuvision_regions::cpu::{CHUNK, Stored, par_map, ranges};
use multiversion::multiversion;

use crate::gaussian::Gaussian;

/// The line goes on as its mirror image: c b a | a b c | c b a.
fn mirrored(position: isize, length: usize) -> usize {
    let folded = position.rem_euclid(2 * length as isize) as usize;
    folded.min(2 * length - 1 - folded)
}

pub(super) fn smooth(
    stored: &dyn Stored,
    scale: Scale,
    width: usize,
    gaussian: &Gaussian,
) -> Vec<f64> {
    let (length, stride) = (gaussian.axis.length as usize, gaussian.axis.stride as usize);
    let (radius, task) = (gaussian.weights.len() as isize - 1, CHUNK.next_multiple_of(width));
    let mut smoothed = vec![0.0; stored.count()];
    par_map(ranges(stored.count(), task).zip(smoothed.chunks_mut(task)), |(voxels, sums)| {
        let mut filter = Filter { scale, weights: &gaussian.weights, buffers: Default::default() };
        let (mut buffer, mut padded) = (Vec::new(), Vec::new());
        for (start, sums) in voxels.step_by(width).zip(sums.chunks_mut(width)) {
            if stride < width {
                let row = stored.doubles(start..start + width, &mut buffer);
                padded.clear();
                padded.extend((-radius..0).map(|x| row[mirrored(x, width)]));
                padded.extend(row);
                padded.extend((0..radius).map(|x| row[mirrored(width as isize + x, width)]));
                filter.row(&Cow::from(&padded), &|step| (radius + step) as usize, sums);
            } else {
                let position = start / stride % length;
                let shifted = |step| {
                    start - position * stride + mirrored(position as isize + step, length) * stride
                };
                filter.row(stored, &shifted, sums);
            }
        }
    });
    smoothed
}

struct Filter<'a> {
    scale: Scale,
    weights: &'a [f64],
    buffers: [Vec<f64>; 2],
}

impl Filter<'_> {
    /// `start(step)` is where the row starts that is moved that far along the axis.
    fn row(&mut self, stored: &dyn Stored, start: &dyn Fn(isize) -> usize, sums: &mut [f64]) {
        let Self { scale, weights, buffers: [first, second] } = self;
        let (radius, width) = (weights.len() as isize - 1, sums.len());
        let row = |step| {
            let start = start(step);
            start..start + width
        };
        for (sum, &centre) in sums.iter_mut().zip(stored.doubles(row(0), first)) {
            *sum = scale.of(centre) * weights[0];
        }
        for step in (1..=radius).rev() {
            let pair = [stored.doubles(row(-step), first), stored.doubles(row(step), second)];
            add_pair(sums, pair, *scale, weights[step as usize]);
        }
        if sums.iter().all(|sum| sum.is_finite()) {
            return;
        }

        // NaN and infinity do not spread: the other voxels share their weight.
        let mut shares = vec![(0.0, 0.0); width];
        for step in -radius..=radius {
            let weight = weights[step.unsigned_abs()];
            for (share, &sample) in shares.iter_mut().zip(stored.doubles(row(step), first)) {
                let value = scale.of(sample);
                if value.is_finite() {
                    *share = (share.0 + value * weight, share.1 + weight);
                }
            }
        }
        let centres = stored.doubles(row(0), first).iter().map(|&centre| scale.of(centre));
        for ((sum, centre), (total, weight)) in sums.iter_mut().zip(centres).zip(shares) {
            if !sum.is_finite() {
                *sum = if centre.is_finite() { total / weight } else { centre };
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_pair(sums: &mut [f64], pair: [&[f64]; 2], scale: Scale, weight: f64) {
    for ((sum, &before), &after) in sums.iter_mut().zip(pair[0]).zip(pair[1]) {
        *sum += (scale.of(before) + scale.of(after)) * weight;
    }
}
