//! One axis of the Gaussian filter.

use gpuvision_samples::Sample;
use multiversion::multiversion;
use rayon::prelude::*;

use crate::gaussian::Gaussian;
use gpuvision_regions::values::Scale;

/// The line goes on as its mirror image: c b a | a b c | c b a.
fn mirrored(position: isize, length: usize) -> usize {
    let folded = position.rem_euclid(2 * length as isize) as usize;
    folded.min(2 * length - 1 - folded)
}

pub(super) fn smooth<T: Sample>(
    stored: &[T],
    scale: Scale,
    width: usize,
    gaussian: &Gaussian,
) -> Vec<f64> {
    let (length, stride) = (gaussian.axis.length as usize, gaussian.axis.stride as usize);
    let radius = gaussian.weights.len() as isize - 1;
    let mut smoothed = vec![0.0; stored.len()];
    smoothed.par_chunks_mut(width).enumerate().for_each_init(Vec::new, |padded, (row, sums)| {
        let start = row * width;
        if stride < width {
            padded.clear();
            padded.extend((-radius..0).map(|x| stored[start + mirrored(x, width)]));
            padded.extend(&stored[start..start + width]);
            padded.extend((0..radius).map(|x| stored[start + mirrored(width as isize + x, width)]));
            filter_row(
                |step| &padded[(radius + step) as usize..][..width],
                scale,
                &gaussian.weights,
                sums,
            );
        } else {
            let position = start / stride % length;
            let shifted = |step| {
                start - position * stride + mirrored(position as isize + step, length) * stride
            };
            filter_row(|step| &stored[shifted(step)..][..width], scale, &gaussian.weights, sums);
        }
    });
    smoothed
}

/// `row_at(step)` is the row moved that far along the axis.
fn filter_row<'a, T: Sample>(
    row_at: impl Fn(isize) -> &'a [T],
    scale: Scale,
    weights: &[f64],
    sums: &mut [f64],
) {
    let radius = weights.len() as isize - 1;
    sums.iter_mut().zip(row_at(0)).for_each(|(sum, &centre)| *sum = scale.of(centre) * weights[0]);
    for step in (1..=radius).rev() {
        add_pair(sums, row_at(-step), row_at(step), scale, weights[step as usize]);
    }

    // NaN and infinity do not spread: the other voxels share their weight.
    for (x, sum) in sums.iter_mut().enumerate().filter(|(_, sum)| !sum.is_finite()) {
        let taps = (-radius..=radius)
            .map(|step| (scale.of(row_at(step)[x]), weights[step.unsigned_abs()]));
        let finite = taps.filter(|(value, _)| value.is_finite());
        let centre = scale.of(row_at(0)[x]);
        *sum = if centre.is_finite() {
            let (total, weight) = finite.fold((0.0, 0.0), |(total, all), (value, weight)| {
                (total + value * weight, all + weight)
            });
            total / weight
        } else {
            centre
        };
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add_pair<T: Sample>(sums: &mut [f64], before: &[T], after: &[T], scale: Scale, weight: f64) {
    for ((sum, &before), &after) in sums.iter_mut().zip(before).zip(after) {
        *sum += (scale.of(before) + scale.of(after)) * weight;
    }
}
