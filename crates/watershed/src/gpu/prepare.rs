//! From samples to the relief's keys.

use gpuvision_cuda::{Buffer, DeviceSamples, Grid, Ptr, Result};

use super::{Cuda, Relief, over};
use crate::gaussian::Gaussian;
use crate::keys::Encoding;
use crate::lattice::{Axis, Lattice};
use crate::otsu::Bins;
use crate::values::Scale;

pub(super) fn smooth(
    cuda: &Cuda,
    samples: &DeviceSamples,
    scale: Scale,
    gaussian: &Gaussian,
) -> Result<DeviceSamples> {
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
    Ok(DeviceSamples::from_doubles(smoothed, samples.dim()))
}

pub(super) fn mask(
    cuda: &Cuda,
    lattice: Lattice,
    mask: Option<&DeviceSamples>,
) -> Result<Buffer<u8>> {
    let (grid, count) = over(lattice.count());
    let mut foreground = cuda.gpu.filled(lattice.count(), 1)?;
    if let Some(mask) = mask {
        // SAFETY: the mask was checked to have the lattice's shape.
        unsafe { cuda.kernels.keep_masked(grid, mask.as_argument(), count, &mut foreground)? };
    }
    Ok(foreground)
}

pub(super) fn extent(
    cuda: &Cuda,
    samples: &DeviceSamples,
    foreground: Option<&Buffer<u8>>,
) -> Result<Option<[u64; 2]>> {
    let (mut bounds, foreground) = (cuda.gpu.zeros(2)?, foreground.map_or(Ptr::NULL, Buffer::ptr));
    // SAFETY: the foreground is null or has the samples' shape.
    unsafe {
        cuda.kernels.find_extent(
            cuda.resident_grid(),
            samples.as_argument(),
            foreground,
            samples.count() as u32,
            &mut bounds,
        )?
    };
    let bounds = bounds.download()?;
    Ok(Some([!bounds[0], bounds[1]]).filter(|[least, greatest]| least <= greatest))
}

pub(super) fn histogram(
    cuda: &Cuda,
    samples: &DeviceSamples,
    foreground: &Buffer<u8>,
    bins: Bins,
) -> Result<Vec<u32>> {
    let (mut histogram, count) = (cuda.gpu.zeros(bins.count as usize)?, samples.count() as u32);
    // SAFETY: the foreground has the samples' shape, and the kernel clamps each bin.
    unsafe {
        cuda.kernels.count_in_bins(
            cuda.resident_grid(),
            samples.as_argument(),
            foreground,
            count,
            bins,
            &mut histogram,
        )?
    };
    histogram.download()
}

pub(super) fn threshold(
    cuda: &Cuda,
    samples: &DeviceSamples,
    scale: Scale,
    threshold: f64,
    dark: bool,
    foreground: &mut Buffer<u8>,
) -> Result<()> {
    let (grid, count) = over(samples.count());
    // SAFETY: the foreground has the samples' shape.
    unsafe {
        cuda.kernels.keep_beyond(
            grid,
            samples.as_argument(),
            scale,
            count,
            threshold,
            dark.into(),
            foreground,
        )
    }
}

pub(super) fn gradient(
    cuda: &Cuda,
    samples: &DeviceSamples,
    scale: Scale,
    [z, y, x]: [Axis; 3],
) -> Result<DeviceSamples> {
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
    Ok(DeviceSamples::from_floats(magnitudes, samples.dim()))
}

pub(super) fn distance(
    cuda: &Cuda,
    foreground: &Buffer<u8>,
    axes: [Axis; 3],
) -> Result<DeviceSamples> {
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
    Ok(DeviceSamples::from_floats(negated, axes.map(|axis| axis.length as usize).into()))
}

pub(super) fn keys(
    cuda: &Cuda,
    samples: &DeviceSamples,
    foreground: Option<&Buffer<u8>>,
    encoding: Encoding,
) -> Result<Relief> {
    let ((grid, count), foreground) =
        (over(samples.count()), foreground.map_or(Ptr::NULL, Buffer::ptr));
    let relief = cuda.new_relief(samples.count(), encoding)?;
    // SAFETY: the relief has the samples' shape, and so has the foreground unless it is null.
    unsafe {
        cuda.kernels.encode_keys(
            grid,
            samples.as_argument(),
            foreground,
            count,
            encoding,
            relief.as_argument(),
        )?
    };
    Ok(relief)
}
