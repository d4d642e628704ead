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

const U8_CODE: u64 = 0;
const F32_CODE: u64 = 8;
const F64_CODE: u64 = 9;

impl DeviceSamples {
    /// Samples that a kernel has computed. Panics unless `dim` spans the buffer.
    pub fn from_floats(values: Buffer<f32>, dim: (usize, usize, usize)) -> Self {
        Self::computed(values, dim, F32_CODE)
    }

    /// As [`Self::from_floats`].
    pub fn from_doubles(values: Buffer<f64>, dim: (usize, usize, usize)) -> Self {
        Self::computed(values, dim, F64_CODE)
    }

    fn computed<T>(values: Buffer<T>, dim: (usize, usize, usize), type_code: u64) -> Self {
        assert_eq!(values.len(), dim.0 * dim.1 * dim.2);
        Self { bytes: values.into_bytes(), dim, type_code }
    }

    /// The number of samples.
    pub fn count(&self) -> usize {
        self.dim.0 * self.dim.1 * self.dim.2
    }

    /// The lengths of the three axes, slowest first.
    pub fn dim(&self) -> (usize, usize, usize) {
        self.dim
    }

    /// Whether the samples are `u8`.
    pub fn are_bytes(&self) -> bool {
        self.type_code == U8_CODE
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
            Samples::U8(_) => U8_CODE,
            Samples::I8(_) => 1,
            Samples::U16(_) => 2,
            Samples::I16(_) => 3,
            Samples::U32(_) => 4,
            Samples::I32(_) => 5,
            Samples::U64(_) => 6,
            Samples::I64(_) => 7,
            Samples::F32(_) => F32_CODE,
            Samples::F64(_) => F64_CODE,
        };
        let bytes = with_samples!(samples, array => self.upload(bytemuck::cast_slice(&raster_order(array))))?;
        Ok(DeviceSamples { bytes, dim: samples.dim(), type_code })
    }
}
