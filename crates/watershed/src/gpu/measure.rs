//! The sums of each region.

use gpuvision_cuda::{Buffer, DeviceSamples, Grid, Result};

use super::kernels::COLUMN_ROWS;
use super::{Cuda, Regions};
use crate::lattice::Lattice;
use crate::region::Sums;
use crate::values::Scale;

pub(super) fn measure(
    cuda: &Cuda,
    lattice: Lattice,
    regions: &Regions,
    samples: &DeviceSamples,
    scale: Scale,
) -> Result<Buffer<Sums>> {
    let mut sums = cuda.gpu.zeros(regions.count as usize)?;
    let grid = Grid::covering(lattice.width as usize * lattice.rows().div_ceil(COLUMN_ROWS));
    // SAFETY: labels and samples have the lattice's shape, and no label exceeds the count.
    unsafe {
        cuda.kernels.measure_extents(
            grid,
            lattice,
            &regions.labels,
            samples.as_argument(),
            scale,
            &mut sums,
        )?;
        cuda.kernels.sum_values(
            grid,
            lattice,
            &regions.labels,
            samples.as_argument(),
            scale,
            &mut sums,
        )?;
    }
    Ok(sums)
}
