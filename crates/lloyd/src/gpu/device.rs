//! A GPU with its kernels loaded, which every step is given.

use std::iter::Sum;

use bytemuck::Pod;
use gpuvision_cuda::{Buffer, Gpu, Grid, Result};

use super::kernels::Kernels;

/// The most blocks of a sum. It does not depend on the GPU, so neither does the rounding.
const SUM_BLOCKS: usize = 512;

pub(crate) struct Cuda {
    pub(super) gpu: Gpu,
    pub(super) kernels: Kernels,
}

impl Cuda {
    pub(crate) fn new(gpu: Gpu) -> Self {
        Self { kernels: Kernels::on(&gpu), gpu }
    }

    /// The result of a kernel that writes a value for each of `count` sites.
    pub(super) fn for_each_site<T: Pod>(
        &self,
        count: usize,
        launch: impl FnOnce(Grid, u32, &mut Buffer<T>) -> Result<()>,
    ) -> Result<Buffer<T>> {
        let mut result = self.gpu.alloc(count)?;
        launch(Grid::covering(count), count as u32, &mut result).map(|()| result)
    }

    /// The total of a kernel that writes a sum for each block.
    pub(super) fn sum<T: Pod + Sum>(
        &self,
        count: usize,
        launch: impl FnOnce(Grid, u32, &mut Buffer<T>) -> Result<()>,
    ) -> Result<T> {
        let mut block_sums =
            self.gpu.alloc(count.div_ceil(Grid::BLOCK_THREADS as usize).min(SUM_BLOCKS))?;
        launch(Grid::new(block_sums.len(), Grid::BLOCK_THREADS), count as u32, &mut block_sums)?;
        Ok(block_sums.download()?.into_iter().sum())
    }
}
