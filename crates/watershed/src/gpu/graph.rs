//! The passes between groups of basins, listed once for all of Borůvka's later rounds.

use gpuvision_cuda::{Buffer, Result};
use gpuvision_regions::Lattice;
use gpuvision_regions::gpu::tile_grid;

use super::device::{Cuda, Relief};
use super::kernels::Pass;
use super::over;
use super::passes::LowestPasses;

/// In a volume a group touches about 16 others, and shares each pass with one.
const SLOTS_A_GROUP: usize = 32;

/// A hash table.
pub(super) struct Graph(Buffer<Pass>);

impl Graph {
    /// `None` while the passes of `group_count` groups would take more memory than the voxels'
    /// regions do, or if they turn out too many.
    ///
    /// # Safety
    ///
    /// As for [`Cuda::lowest_passes`].
    pub(super) unsafe fn list(
        cuda: &Cuda,
        lattice: Lattice,
        relief: &Relief,
        regions: &Buffer<u32>,
        groups: &Buffer<u32>,
        group_count: usize,
    ) -> Result<Option<Self>> {
        let (tiles, relief, slots) =
            (tile_grid(lattice), relief.as_argument(), SLOTS_A_GROUP * group_count);
        if slots * size_of::<Pass>() > lattice.count() * size_of::<u32>() {
            return Ok(None);
        }
        let mut passes = cuda.gpu.zeros(slots)?;
        // SAFETY: the caller's obligation, and the table has that many slots.
        let is_full = cuda.flag_raised(|is_full| unsafe {
            cuda.kernels.list_passes(
                tiles,
                lattice,
                relief,
                regions,
                groups,
                &mut passes,
                slots as u32,
                is_full,
            )
        })?;
        Ok((!is_full).then_some(Self(passes)))
    }

    /// # Safety
    ///
    /// `groups` must be those that were listed, of which any may have joined since.
    pub(super) unsafe fn lowest_passes(
        &self,
        cuda: &Cuda,
        groups: &Buffer<u32>,
    ) -> Result<LowestPasses> {
        let (Self(passes), (grid, slots)) = (self, over(self.0.len()));
        let mut lowest = LowestPasses::none(cuda, groups.len())?;
        let LowestPasses { heights, across } = &mut lowest;
        // SAFETY: the caller's obligation.
        unsafe {
            cuda.kernels.find_listed_heights(grid, passes, slots, groups, heights)?;
            cuda.kernels.find_listed_across(grid, passes, slots, groups, heights, across)?;
        }
        Ok(lowest)
    }
}
