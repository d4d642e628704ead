//! Host memory that the GPU reads without the driver's staging copy.

use cust::sys;

use crate::error::Result;
use crate::gpu::Gpu;

/// Keeps some host memory pinned until it is dropped.
pub struct Pinned<'a>(&'a Gpu, &'a [u8]);

impl Gpu {
    /// Pins `bytes`.
    ///
    /// # Safety
    ///
    /// An upload from them returns before it has read them, so every such upload must be waited
    /// for before the result is dropped.
    pub unsafe fn pin<'a>(&'a self, bytes: &'a [u8]) -> Result<Pinned<'a>> {
        let start = bytes.as_ptr().cast_mut().cast();
        // SAFETY: the driver writes nothing there, and the borrow lasts until it is unpinned.
        self.call(|_| unsafe { sys::cuMemHostRegister_v2(start, bytes.len(), 0) })?;
        Ok(Pinned(self, bytes))
    }
}

impl Drop for Pinned<'_> {
    fn drop(&mut self) {
        let start = self.1.as_ptr().cast_mut().cast();
        // SAFETY: this address was registered, and nothing reads from it any more.
        let _ = self.0.call(|_| unsafe { sys::cuMemHostUnregister(start) });
    }
}
