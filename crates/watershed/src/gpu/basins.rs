//! The forest of basins.

use gpuvision_cuda::{Buffer, RankedSet, Result};
use gpuvision_regions::Lattice;
use gpuvision_regions::gpu::tile_grid;

use super::device::{Cuda, Relief};
use super::graph::Graph;
use super::kernels::ForestRef;
use super::over;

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
    let (mut graph, mut group_count, regions) = (None, basins.count(), &basins.of_voxel);
    // Each of Borůvka's rounds at least halves the groups that have a pass.
    loop {
        let mut followed = cuda.gpu.zeros(1)?;
        // SAFETY: every table has an entry for each basin, and a group is a basin.
        unsafe {
            if graph.is_none() {
                graph = Graph::list(cuda, lattice, relief, regions, &groups, group_count)?;
            }
            let lowest = match &graph {
                Some(graph) => graph.lowest_passes(cuda, &groups)?,
                None => cuda.lowest_passes(lattice, relief, regions, &groups)?,
            };
            cuda.kernels.follow_passes(grid, &lowest.across, count, &mut groups, &mut followed)?;
            match followed.get(0)? {
                0 => return Ok(basins),
                followed => group_count -= followed as usize,
            }
            cuda.climb_to_roots(&mut groups)?;
            cuda.kernels.grow_forest(grid, &groups, &lowest.heights, basins.forest())?;
        }
    }
}

/// The basins, each a root.
fn descend(cuda: &Cuda, lattice: Lattice, relief: &Relief) -> Result<Basins> {
    let (gpu, relief, (grid, voxels)) =
        (&cuda.gpu, relief.as_argument(), cuda.striding(lattice.count()));
    let (mut of_voxel, mut floor_voxels) =
        (gpu.alloc(lattice.count())?, RankedSet::empty(gpu, lattice.count())?);
    // SAFETY: the relief, the parents and the set have the lattice's shape, and a parent is a
    // voxel.
    unsafe {
        cuda.kernels.descend(
            tile_grid(lattice),
            lattice,
            relief,
            &mut of_voxel,
            floor_voxels.as_argument(),
        )?;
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
