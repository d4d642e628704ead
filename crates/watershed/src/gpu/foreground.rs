//! The foreground, and what Otsu's threshold needs.

use gpuvision_cuda::{Buffer, DeviceSamples, Ptr, Result};
use gpuvision_regions::lattice::Lattice;
use gpuvision_regions::values::Scale;

use super::device::Cuda;
use super::over;
use crate::otsu::Bins;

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
