//! The forest of basins, and the levels to which water rises in it.

use gpuvision_cuda::{Buffer, Grid, RankedSet, Result};

use super::kernels::ForestRef;
use super::{Cuda, Relief, over};
use crate::keys::Encoding;
use crate::lattice::Lattice;
use crate::steps::Sources;

/// See `Forest` in `basins.cuh`.
pub(crate) struct Basins {
    of_voxel: Buffer<u32>,
    floors: Buffer<u64>,
    parents: Buffer<u32>,
    passes: Buffer<u64>,
}

impl Basins {
    /// With the background.
    fn count(&self) -> usize {
        self.floors.len()
    }

    fn forest(&self) -> ForestRef {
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
    let count = floor_voxels.rank(&cuda.scan)? as usize + 1;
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

pub(super) fn levels(
    cuda: &Cuda,
    relief: &Relief,
    basins: &Basins,
    sources: Sources<Buffer<u32>>,
) -> Result<Relief> {
    let (kernels, forest, encoding) = (&cuda.kernels, basins.forest(), relief.encoding);
    let (each_basin, (each_voxel, voxels)) =
        (Grid::covering(basins.count()), over(basins.of_voxel.len()));
    let (mut poured, mut levels) =
        (cuda.gpu.filled(basins.count(), 0xff)?, cuda.gpu.alloc(basins.count())?);
    let raised = cuda.new_relief(basins.of_voxel.len(), encoding)?;
    // SAFETY: the levels have an entry for each basin, and the markers and both reliefs one for
    // each voxel.
    unsafe {
        match sources {
            Sources::Markers(markers) => kernels.pour_at_markers(
                each_voxel,
                relief.as_argument(),
                markers,
                &basins.of_voxel,
                voxels,
                &mut poured,
            )?,
            Sources::AboveFloors(depth) => {
                kernels.pour_above_floors(each_basin, forest, encoding, depth, &mut poured)?
            }
            Sources::Deepest(count) => {
                let (shallowness, ranked) = rank_by_depth(cuda, basins, encoding)?;
                kernels.pour_at_deepest(
                    each_basin,
                    forest,
                    &shallowness,
                    &ranked,
                    count,
                    &mut poured,
                )?;
            }
        }
        kernels.spill_to_ancestors(each_basin, forest, &mut poured)?;
        kernels.spill_from_ancestors(each_basin, forest, &poured, &mut levels)?;
        kernels.raise_to_levels(
            each_voxel,
            relief.as_argument(),
            &basins.of_voxel,
            &levels,
            voxels,
            raised.as_argument(),
        )?;
    }
    Ok(raised)
}

/// The basins' sort keys and numbers, deepest first.
fn rank_by_depth(
    cuda: &Cuda,
    basins: &Basins,
    encoding: Encoding,
) -> Result<(Buffer<u64>, Buffer<u32>)> {
    let (grid, forest) = (Grid::covering(basins.count()), basins.forest());
    let (mut merges, mut shallowness) =
        (cuda.gpu.zeros(basins.count())?, cuda.gpu.alloc(basins.count())?);
    // SAFETY: both tables have an entry for each basin, and a merge names basins only.
    unsafe {
        cuda.kernels.merge_basins(grid, forest, &mut merges)?;
        cuda.kernels.rank_depths(grid, forest, &merges, encoding, &mut shallowness)?;
    }
    let mut ranked = cuda.count_up(basins.count())?;
    cuda.sort.by_key(&mut shallowness, &mut ranked, u64::BITS)?;
    Ok((shallowness, ranked))
}
