//! The distance to the background, an axis at a time.

use gpuvision_cuda::{Buffer, DeviceSamples, Grid, Result};

use super::{Cuda, over};
use crate::lattice::Axis;

pub(super) fn distance(
    cuda: &Cuda,
    foreground: &Buffer<u8>,
    axes: [Axis; 3],
) -> Result<DeviceSamples<'static>> {
    let (gpu, voxels) = (&cuda.gpu, foreground.len());
    let ((grid, count), mut squares) = (over(voxels), gpu.alloc(voxels)?);
    // SAFETY: here and below, every buffer has the foreground's shape, whose axes these are.
    unsafe { cuda.kernels.start_distances(grid, foreground, count, &mut squares)? };
    for axis in axes.into_iter().filter(|axis| axis.length > 1) {
        let (lines, mut spread) =
            (Grid::covering(voxels / axis.length as usize), gpu.alloc(voxels)?);
        // SAFETY: as above; a line's envelope is no longer than the line.
        unsafe {
            cuda.kernels.spread_distances(
                lines,
                &squares,
                count,
                axis,
                &mut gpu.alloc(voxels)?,
                &mut spread,
            )?
        };
        squares = spread;
    }
    let mut negated = gpu.alloc(voxels)?;
    // SAFETY: as above.
    unsafe { cuda.kernels.finish_distances(grid, &squares, count, &mut negated)? };
    Ok(DeviceSamples::computed(negated, axes.map(|axis| axis.length as usize).into()))
}
