//! What `auto` needs to judge a volume and to level its ground.

use gpuvision_regions::Scale;
use gpuvision_regions::cpu::{Stored, par_chunks, par_filled, par_map};
use gpuvision_regions::lattice::{Axis, Lattice, each};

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
    par_filled(voxels.len(), &|indices, patches| {
        patches.iter_mut().zip(&voxels[indices]).for_each(|(slot, voxel)| *slot = patch(voxel));
    })
}

pub(super) fn round(stored: &dyn Stored, scale: Scale, inside: &[u8]) -> Vec<f32> {
    par_filled(stored.count(), &|voxels, heights| {
        let mut buffer = Vec::new();
        let samples = stored.doubles(voxels.clone(), &mut buffer);
        for ((height, &sample), &inside) in heights.iter_mut().zip(samples).zip(&inside[voxels]) {
            *height = if inside == 0 { f32::NAN } else { scale.of(sample) as f32 };
        }
    })
}

pub(super) fn subtract(heights: &mut [f32], other: &[f32], share: f32) {
    par_chunks(heights, &|voxels, heights| {
        heights.iter_mut().zip(&other[voxels]).for_each(|(height, other)| *height -= share * other);
    });
}

pub(super) fn despeckle(lattice: Lattice, heights: &[f32]) -> Vec<f32> {
    let mut despeckled = vec![0.0; heights.len()];
    par_map(lattice.tasks(&mut despeckled), |rows| {
        let mut highest = vec![0.0; lattice.width as usize];
        for (row, lowest) in rows {
            lowest.fill(f32::NAN);
            highest.fill(f32::NAN);
            for (_, columns, neighbours) in lattice.shifted_rows(row, !0) {
                let bounds = lowest[columns.clone()].iter_mut().zip(&mut highest[columns]);
                for ((low, high), &other) in bounds.zip(&heights[neighbours]) {
                    (*low, *high) = (low.min(other), high.max(other));
                }
            }
            let own = &heights[lattice.row(row)];
            for ((low, &high), &own) in lowest.iter_mut().zip(&highest).zip(own) {
                *low = if own.is_nan() { own } else { own.max(*low).min(high) };
            }
        }
    });
    despeckled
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
    let widen_row = |(row, picked): (usize, &mut [f32])| {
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
    };
    let mut widened = vec![0.0; heights.len()];
    par_map(lattice.tasks(&mut widened), |rows| rows.for_each(widen_row));
    widened
}
