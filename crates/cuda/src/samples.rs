//! Samples of any stored type in device memory.

use bytemuck::{Pod, Zeroable};
use gpuvision_samples::{Samples, raster_order, with_samples};

use crate::buffer::{Buffer, Ptr};
use crate::error::Result;
use crate::gpu::Gpu;

/// [`Samples`] on the device, in raster order and in their stored type.
pub struct DeviceSamples {
    bytes: Buffer<u8>,
    dim: (usize, usize, usize),
    type_code: u64,
}

/// `Samples` in `kernels/common/samples.cuh`. It does not keep the samples alive.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SamplesRef {
    bytes: Ptr<u8>,
    type_code: u64,
}

impl DeviceSamples {
    /// The lengths of the three axes, slowest first.
    pub fn dim(&self) -> (usize, usize, usize) {
        self.dim
    }

    /// What a kernel takes.
    pub fn as_argument(&self) -> SamplesRef {
        SamplesRef { bytes: self.bytes.ptr(), type_code: self.type_code }
    }
}

impl Gpu {
    /// A copy of `samples` on the device.
    pub fn upload_samples(&self, samples: &Samples) -> Result<DeviceSamples> {
        let type_code = match samples {
            Samples::U8(_) => 0,
            Samples::I8(_) => 1,
            Samples::U16(_) => 2,
            Samples::I16(_) => 3,
            Samples::U32(_) => 4,
            Samples::I32(_) => 5,
            Samples::U64(_) => 6,
            Samples::I64(_) => 7,
            Samples::F32(_) => 8,
            Samples::F64(_) => 9,
        };
        let bytes = with_samples!(samples, array => self.upload(bytemuck::cast_slice(&raster_order(array))))?;
        Ok(DeviceSamples { bytes, dim: samples.dim(), type_code })
    }
}
