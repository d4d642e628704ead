//! What `auto` needs to judge a volume and to level its ground.

use gpuvision_regions::Scale;
use gpuvision_regions::lattice::{Axis, Lattice, each};
use gpuvision_samples::Sample;
use rayon::prelude::*;

use crate::steps::Patch;

pub(super) fn patches(lattice: Lattice, heights: &[f32], voxels: &[u32]) -> Vec<Patch> {
    let offsets = lattice.offsets();
    let patch = |&voxel: &u32| {
        let (mut patch, own) = (Patch::default(), heights[voxel as usize]);
        for direction in each(lattice.directions(voxel)).map(|direction| direction as usize) {
            patch[direction] = heights[voxel.wrapping_add(offsets[direction]) as usize] - own;
        }
        patch
    };
    voxels.par_iter().map(patch).collect()
}

pub(super) fn round<T: Sample>(stored: &[T], scale: Scale, inside: &[u8]) -> Vec<f32> {
    let height = |(&sample, &inside)| if inside == 0 { f32::NAN } else { scale.of(sample) as f32 };
    stored.par_iter().zip(inside).map(height).collect()
}

pub(super) fn despeckle(lattice: Lattice, heights: &[f32]) -> Vec<f32> {
    let mut lowest = vec![f32::NAN; heights.len()];
    lattice.par_rows(&mut lowest).for_each_init(Vec::new, |highest, (row, lowest)| {
        highest.clear();
        highest.resize(lowest.len(), f32::NAN);
        for (_, columns, neighbours) in lattice.shifted_rows(row, !0) {
            let bounds = lowest[columns.clone()].iter_mut().zip(&mut highest[columns]);
            for ((low, high), &other) in bounds.zip(&heights[neighbours]) {
                (*low, *high) = (low.min(other), high.max(other));
            }
        }
        for ((low, &high), &own) in lowest.iter_mut().zip(&*highest).zip(&heights[lattice.row(row)])
        {
            *low = if own.is_nan() { own } else { own.max(*low).min(high) };
        }
    });
    lowest
}

pub(super) fn widen(
    lattice: Lattice,
    heights: &[f32],
    axis: Axis,
    step: usize,
    pick: impl Fn(f32, f32) -> f32 + Sync,
) -> Vec<f32> {
    let (width, last, stride) =
        (lattice.width as usize, axis.length as usize - 1, axis.stride as usize);
    let take = |picked: &mut [f32], others: &[f32]| {
        picked.iter_mut().zip(others).for_each(|(picked, &other)| *picked = pick(*picked, other))
    };
    let mut widened = vec![0.0; heights.len()];
    lattice.par_rows(&mut widened).for_each(|(row, picked)| {
        let (start, own) = (row * width, &heights[lattice.row(row)]);
        picked.copy_from_slice(own);
        if stride < width {
            take(&mut picked[step..], own);
            take(picked, &own[step..]);
            picked[..step].iter_mut().for_each(|picked| *picked = pick(*picked, own[0]));
            picked[width - step..].iter_mut().for_each(|picked| *picked = pick(*picked, own[last]));
        } else {
            let position = start / stride % (last + 1);
            take(picked, &heights[start - step.min(position) * stride..]);
            take(picked, &heights[start + step.min(last - position) * stride..]);
        }
    });
    widened
}
