//! The distance to the background, as a relief.

use gpuvision_cuda::{Buffer, DeviceSamples, Result};
use gpuvision_regions::gpu::squared_distances;
use gpuvision_regions::lattice::Axis;

use super::device::Cuda;
use super::over;

pub(super) fn distance(
    cuda: &Cuda,
    foreground: &Buffer<u8>,
    axes: [Axis; 3],
) -> Result<DeviceSamples<'static>> {
    let squares = squared_distances(&cuda.gpu, foreground, axes)?;
    let ((grid, count), mut negated) = (over(squares.len()), cuda.gpu.alloc(squares.len())?);
    // SAFETY: both are as long.
    unsafe { cuda.kernels.finish_distances(grid, &squares, count, &mut negated)? };
    Ok(DeviceSamples::computed(negated, axes.map(|axis| axis.length as usize).into()))
}
