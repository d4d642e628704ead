//! What `auto` needs to judge a volume and to level its ground.

use gpuvision_cuda::{Buffer, DeviceSamples, Grid, Result};
use gpuvision_regions::{Axis, Lattice, Scale};

use super::device::Cuda;
use super::over;
use crate::steps::Patch;

pub(super) fn patches(
    cuda: &Cuda,
    lattice: Lattice,
    heights: &Buffer<f32>,
    voxels: &[u32],
) -> Result<Vec<Patch>> {
    let (grid, count) = (Grid::covering(27 * voxels.len()), voxels.len() as u32);
    let (voxels, mut patches) = (cuda.gpu.upload(voxels)?, cuda.gpu.alloc(voxels.len())?);
    // SAFETY: each voxel is the lattice's, and has a patch.
    unsafe { cuda.kernels.gather_patches(grid, lattice, heights, &voxels, count, &mut patches)? };
    patches.download()
}

pub(super) fn round(
    cuda: &Cuda,
    samples: &DeviceSamples,
    scale: Scale,
    inside: &Buffer<u8>,
) -> Result<Buffer<f32>> {
    let ((grid, count), mut heights) = (over(samples.count()), cuda.gpu.alloc(samples.count())?);
    // SAFETY: all three have the lattice's shape.
    unsafe {
        cuda.kernels.round_heights(
            grid,
            samples.as_argument(),
            scale,
            inside,
            count,
            &mut heights,
        )?
    };
    Ok(heights)
}

pub(super) fn despeckle(
    cuda: &Cuda,
    lattice: Lattice,
    heights: &Buffer<f32>,
) -> Result<Buffer<f32>> {
    let mut clamped = cuda.gpu.alloc(heights.len())?;
    // SAFETY: both have the lattice's shape.
    unsafe {
        cuda.kernels.despeckle(Grid::covering(heights.len()), lattice, heights, &mut clamped)?
    };
    Ok(clamped)
}

pub(super) fn widen(
    cuda: &Cuda,
    heights: &Buffer<f32>,
    axis: Axis,
    step: u32,
    takes_greatest: bool,
) -> Result<Buffer<f32>> {
    let ((grid, count), mut widened) = (over(heights.len()), cuda.gpu.alloc(heights.len())?);
    // SAFETY: the axis is one of the heights', and the kernel stops at its ends.
    unsafe {
        cuda.kernels.widen(grid, heights, count, axis, step, takes_greatest.into(), &mut widened)?
    };
    Ok(widened)
}
