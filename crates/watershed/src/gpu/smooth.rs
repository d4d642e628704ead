//! A Gaussian filter along one axis.

use gpuvision_cuda::{DeviceSamples, Result};
use gpuvision_regions::values::Scale;

use super::device::Cuda;
use super::over;
use crate::gaussian::Gaussian;

pub(super) fn smooth(
    cuda: &Cuda,
    samples: &DeviceSamples,
    scale: Scale,
    gaussian: &Gaussian,
) -> Result<DeviceSamples<'static>> {
    let (grid, count) = over(samples.count());
    let (weights, mut smoothed) =
        (cuda.gpu.upload(&gaussian.weights)?, cuda.gpu.alloc(samples.count())?);
    let radius = weights.len() as u32 - 1;
    // SAFETY: the axis is one of the samples', and the kernel mirrors positions into it.
    unsafe {
        cuda.kernels.smooth_axis(
            grid,
            samples.as_argument(),
            scale,
            count,
            gaussian.axis,
            &weights,
            radius,
            &mut smoothed,
        )?
    };
    Ok(DeviceSamples::computed(smoothed, samples.dim()))
}
