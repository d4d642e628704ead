//! The gradient's magnitude.

use gpuvision_cuda::{DeviceSamples, Result};
use gpuvision_regions::lattice::Axis;
use gpuvision_regions::values::Scale;

use super::device::Cuda;
use super::over;

pub(super) fn gradient(
    cuda: &Cuda,
    samples: &DeviceSamples,
    scale: Scale,
    [z, y, x]: [Axis; 3],
) -> Result<DeviceSamples<'static>> {
    let ((grid, count), mut magnitudes) = (over(samples.count()), cuda.gpu.alloc(samples.count())?);
    // SAFETY: the axes are the samples'.
    unsafe {
        cuda.kernels.gradient_magnitude(
            grid,
            samples.as_argument(),
            scale,
            count,
            z,
            y,
            x,
            &mut magnitudes,
        )?
    };
    Ok(DeviceSamples::computed(magnitudes, samples.dim()))
}
