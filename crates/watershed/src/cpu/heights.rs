//! What `auto` needs to judge a volume and to level its ground.

use gpuvision_regions::lattice::{Axis, Lattice, each};
use rayon::prelude::*;

use crate::steps::Patch;

pub(super) fn patches(
    lattice: Lattice,
    value: &(dyn Fn(u32) -> f64 + Sync),
    voxels: &[u32],
) -> Vec<Patch> {
    let offsets = lattice.offsets();
    let patch = |&voxel: &u32| {
        let (mut patch, own) = (Patch::default(), value(voxel));
        for direction in each(lattice.directions(voxel)).map(|direction| direction as usize) {
            patch[direction] = (value(voxel.wrapping_add(offsets[direction])) - own) as f32;
        }
        patch
    };
    voxels.par_iter().map(patch).collect()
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
