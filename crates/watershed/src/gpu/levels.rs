//! The levels to which water rises in the forest of basins.

use gpuvision_cuda::{Buffer, Grid, Result};

use super::basins::Basins;
use super::device::{Cuda, Relief};
use crate::keys::Encoding;
use crate::steps::Sources;

pub(super) fn levels(
    cuda: &Cuda,
    relief: &Relief,
    basins: &Basins,
    sources: Sources<Buffer<u32>>,
) -> Result<Relief> {
    let (kernels, forest, encoding) = (&cuda.kernels, basins.forest(), relief.encoding);
    let (each_basin, (each_voxel, voxels)) =
        (Grid::covering(basins.count()), cuda.striding(basins.of_voxel.len()));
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
    cuda.gpu.sort_by_key(&mut shallowness, &mut ranked, u64::BITS)?;
    Ok((shallowness, ranked))
}
