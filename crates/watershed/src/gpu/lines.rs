//! Lines of 0 between the regions, which erase none of them.

use gpuvision_cuda::{Buffer, Grid, Result};
use gpuvision_regions::lattice::Lattice;

use super::clean::census;
use super::device::{Cuda, Regions, Relief};
use super::over;

pub(super) fn anchors(
    cuda: &Cuda,
    lattice: Lattice,
    levels: &Relief,
    markers: &Regions,
) -> Result<Buffer<u64>> {
    let mut anchors = cuda.gpu.filled(markers.count as usize + 1, 0xff)?;
    let (grid, levels) = (Grid::covering(lattice.count()), levels.as_argument());
    // SAFETY: the markers and the levels have the lattice's shape, and no marker exceeds the count.
    unsafe { cuda.kernels.find_anchors(grid, lattice, levels, &markers.labels, &mut anchors)? };
    Ok(anchors)
}

pub(super) fn lines(
    cuda: &Cuda,
    lattice: Lattice,
    lined: &mut Regions,
    anchors: &Buffer<u64>,
) -> Result<()> {
    let (kernels, (grid, count)) = (&cuda.kernels, over(anchors.len()));
    let labels = &lined.labels.duplicate()?;
    // SAFETY: both arrays have the lattice's shape, each table has an entry for each label, and an
    // anchor is a voxel.
    unsafe {
        kernels.draw_lines(Grid::covering(lattice.count()), lattice, labels, &mut lined.labels)?;
        let (mut sizes, _) = census(cuda, lattice, lined)?;
        let parted = &mut lined.labels;
        while cuda.flag_raised(|any| {
            kernels.clear_around_anchors(
                grid, lattice, labels, anchors, count, &mut sizes, parted, any,
            )
        })? {}
        kernels.restore_anchors(grid, anchors, &sizes, count, parted)
    }
}
