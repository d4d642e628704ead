//! A GPU with its kernels loaded, which every step is given.

use gpuvision_cuda::{Buffer, Gpu};

use super::kernels::Kernels;

pub(super) type Regions = gpuvision_regions::Regions<Buffer<u32>>;

pub(crate) struct Cuda {
    pub(super) gpu: Gpu,
    pub(super) kernels: Kernels,
}

impl Cuda {
    pub(crate) fn new(gpu: Gpu) -> Self {
        Self { kernels: Kernels::on(&gpu), gpu }
    }
}
