//! Merges, drops and renumbers the regions. Tables have an entry for each label and for 0.

use gpuvision_cuda::{Buffer, RankedSet, Result};
use gpuvision_regions::Lattice;
use gpuvision_regions::gpu::tile_grid;

use super::device::{Cuda, Regions, Relief};
use super::over;
use crate::steps::Steps;

/// Each label's number of voxels, and whether one is on the border.
pub(super) fn census(
    cuda: &Cuda,
    lattice: Lattice,
    regions: &Regions,
) -> Result<(Buffer<u32>, Buffer<u32>)> {
    let entries = regions.count as usize + 1;
    let (mut sizes, mut touches_border) = (cuda.gpu.zeros(entries)?, cuda.gpu.zeros(entries)?);
    // SAFETY: the labels have the lattice's shape, and none exceeds the count.
    unsafe {
        cuda.kernels.take_census(
            tile_grid(lattice),
            lattice,
            &regions.labels,
            &mut sizes,
            &mut touches_border,
        )?
    };
    Ok((sizes, touches_border))
}

pub(super) fn merge_small(
    cuda: &Cuda,
    lattice: Lattice,
    relief: &Relief,
    regions: &mut Regions,
    min_voxels: u32,
) -> Result<bool> {
    let (sizes, _) = census(cuda, lattice, regions)?;
    let ((grid, count), mut groups) = (over(sizes.len()), cuda.count_up(sizes.len())?);
    // SAFETY: every table has an entry for each label, and a group is a label.
    unsafe {
        let across = cuda.lowest_passes(lattice, relief, &regions.labels, &groups)?.across;
        if !cuda.flag_raised(|any| {
            cuda.kernels.follow_if_small(grid, &across, &sizes, min_voxels, count, &mut groups, any)
        })? {
            return Ok(false);
        }
        cuda.climb_to_roots(&mut groups)?;
    }
    cuda.look_up(&mut regions.labels, &groups).map(|()| true)
}

pub(super) fn drop_regions(
    cuda: &Cuda,
    lattice: Lattice,
    regions: &mut Regions,
    min_voxels: u32,
    clear_border: bool,
) -> Result<()> {
    let (sizes, touches_border) = census(cuda, lattice, regions)?;
    let ((grid, count), mut new_labels) = (over(sizes.len()), cuda.gpu.alloc(sizes.len())?);
    // SAFETY: the three tables have `count` entries.
    unsafe {
        cuda.kernels.map_dropped_to_zero(
            grid,
            &sizes,
            &touches_border,
            min_voxels,
            clear_border.into(),
            count,
            &mut new_labels,
        )?
    };
    cuda.look_up(&mut regions.labels, &new_labels)
}

pub(super) fn renumber(
    cuda: &Cuda,
    lattice: Lattice,
    regions: &mut Regions,
) -> Result<Buffer<u32>> {
    let (mut table, _) = census(cuda, lattice, regions)?;
    let ((grid, count), mut present) = (over(table.len()), RankedSet::new(&cuda.gpu, table.len())?);
    // SAFETY: the table and the set have `count` entries.
    unsafe { cuda.kernels.record_present(grid, &table, count, present.as_argument())? };
    let mut old_labels = cuda.gpu.alloc(present.rank()? as usize)?;
    // SAFETY: `old_labels` has an entry for each member of the set.
    unsafe {
        cuda.kernels.number_present(
            grid,
            present.as_argument(),
            count,
            &mut table,
            &mut old_labels,
        )?
    };
    if old_labels.len() < table.len() {
        cuda.look_up(&mut regions.labels, &table)?;
    }
    regions.count = old_labels.len() as u32 - 1;
    Ok(old_labels)
}
