//! Forests in which a root is its own parent.

use gpuvision_cuda::{Buffer, Result};

use super::{Cuda, over};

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
}
