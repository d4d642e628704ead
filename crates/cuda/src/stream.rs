//! A stream of the caller's, for work on arrays that already lie on a GPU.

use std::ffi::c_void;

use crate::card::Card;
use crate::device::Device;
use crate::error::Result;
use crate::gpu::Gpu;

/// A CUDA stream that belongs to the caller. A run on it comes after the work queued there, and
/// returns when its own is done.
#[derive(Clone)]
pub struct Stream(pub(crate) Gpu);

impl Stream {
    /// Borrows a `CUstream` or `cudaStream_t` of the GPU with this index. Null is the default stream.
    ///
    /// # Safety
    ///
    /// The stream must belong to that GPU's primary context, as those of the CUDA runtime do. It
    /// must outlive this, the entry points that use it, and their results on the GPU.
    pub unsafe fn from_raw(index: u32, stream: *mut c_void) -> Result<Self> {
        /// `CU_STREAM_PER_THREAD`.
        const PER_THREAD: usize = 2;

        let borrowed = Gpu::on(Card::open(index)?, stream.cast(), false);
        // That handle would name another stream on each thread that copies for us.
        if stream.addr() == PER_THREAD {
            return borrowed.wait().and_then(|()| Gpu::open(index)).map(Self);
        }
        Ok(Self(borrowed))
    }

    /// Its GPU.
    pub fn device(&self) -> Device {
        self.0.device()
    }

    /// The same stream, on which a run puts its labels at this address if they take so many bytes.
    ///
    /// # Safety
    ///
    /// Nothing else may use that memory until the run's result is dropped.
    #[doc(hidden)]
    pub unsafe fn with_output(mut self, address: u64, bytes: usize) -> Self {
        self.0.output = Some((address, bytes));
        self
    }

    #[doc(hidden)]
    pub fn gpu(&self) -> Gpu {
        self.0.clone()
    }
}
