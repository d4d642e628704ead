//! A GPU with its kernels loaded, which every step is given.

use gpuvision_cuda::{Buffer, Gpu, Grid, Result};
use gpuvision_regions::gpu::{self as regions};

use super::kernels::{Kernels, ReliefRef};
use crate::keys::Encoding;

pub(super) type Regions = gpuvision_regions::Regions<Buffer<u32>>;

pub(crate) struct Cuda {
    pub(super) gpu: Gpu,
    pub(super) kernels: Kernels,
}

pub(crate) struct Relief {
    pub(super) keys: Buffer<u8>,
    pub(super) encoding: Encoding,
}

impl Relief {
    pub(super) fn key_bytes(encoding: Encoding) -> usize {
        if encoding.is_wide() { 8 } else { 4 }
    }

    pub(super) fn as_argument(&self) -> ReliefRef {
        ReliefRef { keys: self.keys.ptr(), is_wide: self.encoding.is_wide().into() }
    }
}

impl Cuda {
    pub(crate) fn new(gpu: Gpu) -> Self {
        Self { kernels: Kernels::on(&gpu), gpu }
    }

    pub(super) fn resident_grid(&self) -> Grid {
        regions::resident_grid(&self.gpu)
    }

    /// As `over`, for a kernel that uses `for_each_item`.
    pub(super) fn striding(&self, items: usize) -> (Grid, u32) {
        (self.resident_grid(), items as u32)
    }

    pub(super) fn new_relief(&self, voxels: usize, encoding: Encoding) -> Result<Relief> {
        Ok(Relief { keys: self.gpu.alloc(voxels * Relief::key_bytes(encoding))?, encoding })
    }
}
