//! Groups of regions: forests in which a root is its own parent, and the passes between their
//! trees.

use gpuvision_cuda::{Buffer, Grid, RankedSet, Result};

use super::{Cuda, Relief, over};
use crate::lattice::Lattice;

/// For each group, the height of its lowest pass and the group across it; all ones if it has none.
pub(super) struct LowestPasses {
    pub(super) heights: Buffer<u64>,
    pub(super) across: Buffer<u32>,
}

impl Cuda {
    /// 0, 1, 2 and so on: each node a root.
    pub(super) fn count_up(&self, len: usize) -> Result<Buffer<u32>> {
        let ((grid, count), mut numbers) = (over(len), self.gpu.alloc(len)?);
        // SAFETY: `count` is the buffer's length.
        unsafe { self.kernels.count_up(grid, &mut numbers, count)? };
        Ok(numbers)
    }

    /// Launches a kernel that may raise a flag, and waits to see whether it did.
    pub(super) fn flag_raised(
        &self,
        launch: impl FnOnce(&mut Buffer<u32>) -> Result<()>,
    ) -> Result<bool> {
        let mut flag = self.gpu.zeros(1)?;
        launch(&mut flag)?;
        Ok(flag.get(0)? != 0)
    }

    /// Points every node at its root.
    ///
    /// # Safety
    ///
    /// Every parent must be a node.
    pub(super) unsafe fn climb_to_roots(&self, parents: &mut Buffer<u32>) -> Result<()> {
        let (grid, count) = over(parents.len());
        // SAFETY: the caller's obligation.
        while self.flag_raised(|unfinished| unsafe {
            self.kernels.climb_toward_roots(grid, parents, count, unfinished)
        })? {}
        Ok(())
    }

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
        let (mut heights, mut across) =
            (self.gpu.filled(groups.len(), 0xff)?, self.gpu.filled(groups.len(), 0xff)?);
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
