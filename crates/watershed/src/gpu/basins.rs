//! The forest of basins.

use gpuvision_cuda::{Buffer, RankedSet, Result};

use super::kernels::ForestRef;
use super::{Cuda, Relief, over};
use gpuvision_regions::lattice::Lattice;

/// See `Forest` in `basins.cuh`.
pub(crate) struct Basins {
    pub(super) of_voxel: Buffer<u32>,
    floors: Buffer<u64>,
    parents: Buffer<u32>,
    passes: Buffer<u64>,
}

impl Basins {
    /// With the background.
    pub(super) fn count(&self) -> usize {
        self.floors.len()
    }

    pub(super) fn forest(&self) -> ForestRef {
        ForestRef {
            floors: self.floors.ptr(),
            parents: self.parents.ptr(),
            passes: self.passes.ptr(),
            count: self.count() as u64,
        }
    }
}

pub(super) fn basins(cuda: &Cuda, lattice: Lattice, relief: &Relief) -> Result<Basins> {
    let basins = descend(cuda, lattice, relief)?;
    let ((grid, count), mut groups) = (over(basins.count()), cuda.count_up(basins.count())?);
    // Each of Borůvka's rounds at least halves the groups that have a pass.
    loop {
        // SAFETY: every table has an entry for each basin, and a group is a basin.
        unsafe {
            let lowest = cuda.lowest_passes(lattice, relief, &basins.of_voxel, &groups)?;
            if !cuda.flag_raised(|any| {
                cuda.kernels.follow_passes(grid, &lowest.across, count, &mut groups, any)
            })? {
                return Ok(basins);
            }
            cuda.climb_to_roots(&mut groups)?;
            cuda.kernels.grow_forest(grid, &groups, &lowest.heights, basins.forest())?;
        }
    }
}

/// The basins, each a root.
fn descend(cuda: &Cuda, lattice: Lattice, relief: &Relief) -> Result<Basins> {
    let (gpu, relief, (grid, voxels)) = (&cuda.gpu, relief.as_argument(), over(lattice.count()));
    let (mut of_voxel, mut floor_voxels) =
        (gpu.alloc(lattice.count())?, RankedSet::new(gpu, lattice.count())?);
    // SAFETY: the relief, the parents and the set have the lattice's shape, and a parent is a
    // voxel.
    unsafe {
        cuda.kernels.descend(grid, lattice, relief, &mut of_voxel, floor_voxels.as_argument())?;
        cuda.climb_to_roots(&mut of_voxel)?;
    }
    let count = floor_voxels.rank()? as usize + 1;
    let mut floors = gpu.zeros(count)?;
    // SAFETY: `floors` has an entry for the background and each floor.
    unsafe {
        cuda.kernels.number_basins(
            grid,
            relief,
            floor_voxels.as_argument(),
            voxels,
            &mut of_voxel,
            &mut floors,
        )?
    };
    Ok(Basins { of_voxel, floors, parents: cuda.count_up(count)?, passes: gpu.zeros(count)? })
}
