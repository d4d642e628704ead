//! The lowest passes between groups of regions.

use gpuvision_cuda::{Buffer, Grid, RankedSet, Result};
use gpuvision_regions::lattice::Lattice;

use super::device::{Cuda, Relief};

/// For each group, the height of its lowest pass and the group across it; all ones if it has none.
pub(super) struct LowestPasses {
    pub(super) heights: Buffer<u64>,
    pub(super) across: Buffer<u32>,
}

impl LowestPasses {
    pub(super) fn none(cuda: &Cuda, groups: usize) -> Result<Self> {
        Ok(Self { heights: cuda.gpu.filled(groups, 0xff)?, across: cuda.gpu.filled(groups, 0xff)? })
    }
}

impl Cuda {
    /// # Safety
    ///
    /// `regions` and `relief` must have the lattice's shape, and each region and group be an index
    /// of `groups`.
    pub(super) unsafe fn lowest_passes(
        &self,
        lattice: Lattice,
        relief: &Relief,
        regions: &Buffer<u32>,
        groups: &Buffer<u32>,
    ) -> Result<LowestPasses> {
        let LowestPasses { mut heights, mut across } = LowestPasses::none(self, groups.len())?;
        let contenders = RankedSet::new(&self.gpu, lattice.count())?;
        let (grid, relief) = (Grid::covering(lattice.count()), relief.as_argument());
        // SAFETY: the caller's obligation.
        unsafe {
            self.kernels.find_pass_heights(
                grid,
                lattice,
                relief,
                regions,
                groups,
                &mut heights,
                contenders.as_argument(),
            )?;
            self.kernels.find_groups_across(
                grid,
                lattice,
                relief,
                regions,
                groups,
                &heights,
                contenders.as_argument(),
                &mut across,
            )?;
        }
        Ok(LowestPasses { heights, across })
    }
}
