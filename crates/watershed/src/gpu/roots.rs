//! Forests in which a root is its own parent.

use gpuvision_cuda::{Buffer, Grid, Ptr, Result};

use super::device::Cuda;
use super::over;

/// `NODES` in `roots.cu`.
const CLIMBING_NODES: usize = 4;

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
        // SAFETY: the caller's obligation.
        unsafe { self.inherit_from_roots(parents, Ptr::NULL) }
    }

    /// As [`Self::climb_to_roots`], and unless `labels` is null, gives each node its root's.
    ///
    /// # Safety
    ///
    /// There must also be a label for each node.
    pub(super) unsafe fn inherit_from_roots(
        &self,
        parents: &mut Buffer<u32>,
        labels: Ptr<u32>,
    ) -> Result<()> {
        let (grid, count) =
            (Grid::covering(parents.len().div_ceil(CLIMBING_NODES)), parents.len() as u32);
        // SAFETY: the caller's obligation.
        while self.flag_raised(|unfinished| unsafe {
            self.kernels.climb_toward_roots(grid, parents, count, labels, unfinished)
        })? {}
        Ok(())
    }
}
