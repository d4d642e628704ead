//! Host memory that the GPU reads without the driver's staging copy.

use cust::sys;

use crate::error::{Checked, Result};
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
        self.stream()?;
        // SAFETY: the driver writes nothing there, and the borrow lasts until it is unpinned.
        unsafe { sys::cuMemHostRegister_v2(bytes.as_ptr().cast_mut().cast(), bytes.len(), 0) }
            .checked()?;
        Ok(Pinned(self, bytes))
    }
}

impl Drop for Pinned<'_> {
    fn drop(&mut self) {
        if self.0.stream().is_ok() {
            // SAFETY: this address was registered, and nothing reads from it any more.
            unsafe { sys::cuMemHostUnregister(self.1.as_ptr().cast_mut().cast()) };
        }
    }
}
