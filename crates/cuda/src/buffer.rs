//! Arrays in device memory.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use cust::sys;

use crate::error::{Checked, DeviceError, Result};
use crate::gpu::Gpu;
use crate::pages;

/// An array in device memory, freed in stream order when it is dropped.
pub struct Buffer<T> {
    gpu: Gpu,
    start: Ptr<T>,
    len: usize,
}

/// The address of a [`Buffer`], for a struct that a kernel takes. It does not keep the buffer
/// alive.
#[derive(Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Ptr<T> {
    address: u64,
    element: PhantomData<T>,
}

impl<T> Ptr<T> {
    /// `nullptr`.
    pub const NULL: Self = Self { address: 0, element: PhantomData };

    /// The same address as a pointer to another type.
    pub fn cast<U>(self) -> Ptr<U> {
        Ptr { address: self.address, element: PhantomData }
    }
}

impl<T> Clone for Ptr<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ptr<T> {}

impl Gpu {
    /// A buffer whose values are arbitrary until something writes them.
    pub fn alloc<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        let bytes = len.checked_mul(size_of::<T>()).ok_or(DeviceError::OutOfMemory)?;
        let start = Ptr { address: self.take_memory(bytes)?, element: PhantomData };
        Ok(Buffer { gpu: self.clone(), start, len })
    }

    /// A buffer whose every byte is `byte`.
    pub fn filled<T: Pod>(&self, len: usize, byte: u8) -> Result<Buffer<T>> {
        let mut buffer = self.alloc(len)?;
        buffer.fill(byte)?;
        Ok(buffer)
    }

    /// A buffer of zeros.
    pub fn zeros<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        self.filled(len, 0)
    }

    /// A copy of `values` on the device.
    pub fn upload<T: Pod>(&self, values: &[T]) -> Result<Buffer<T>> {
        let buffer = self.alloc(values.len())?;
        // SAFETY: both sides are `bytes` long. The driver has read pageable memory when it returns.
        buffer.transfer(size_of_val(values), |bytes, stream| unsafe {
            sys::cuMemcpyHtoDAsync_v2(buffer.start.address, values.as_ptr().cast(), bytes, stream)
        })?;
        Ok(buffer)
    }
}

impl<T> Buffer<T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The address of the first element; null if there is none.
    pub fn ptr(&self) -> Ptr<T> {
        self.start
    }

    pub(crate) fn into_bytes(mut self) -> Buffer<u8> {
        let bytes = Buffer { gpu: self.gpu.clone(), start: self.start.cast(), len: self.bytes() };
        // An empty buffer frees nothing.
        self.len = 0;
        bytes
    }

    fn bytes(&self) -> usize {
        self.len * size_of::<T>()
    }

    /// Queues a copy or a fill, unless it is empty: the driver refuses null addresses.
    fn transfer(
        &self,
        bytes: usize,
        queue: impl FnOnce(usize, sys::CUstream) -> sys::CUresult,
    ) -> Result<()> {
        if bytes == 0 { Ok(()) } else { queue(bytes, self.gpu.stream()?.as_inner()).checked() }
    }
}

impl<T: Pod> Buffer<T> {
    /// Sets every byte.
    pub fn fill(&mut self, byte: u8) -> Result<()> {
        // SAFETY: the range is this buffer's.
        self.transfer(self.bytes(), |bytes, stream| unsafe {
            sys::cuMemsetD8Async(self.start.address, byte, bytes, stream)
        })
    }

    /// The values, once the work queued so far is done.
    pub fn download(&self) -> Result<Vec<T>> {
        self.download_first(self.len)
    }

    /// The first `len` values, once the work queued so far is done. Panics if there are fewer.
    pub fn download_first(&self, len: usize) -> Result<Vec<T>> {
        let mut values = bytemuck::zeroed_vec(len);
        pages::map_for_writing(&mut values);
        self.read(0, &mut values)?;
        Ok(values)
    }

    /// One value, once the work queued so far is done. Panics if the index is out of range.
    pub fn get(&self, index: usize) -> Result<T> {
        let mut value = [T::zeroed()];
        self.read(index, &mut value)?;
        Ok(value[0])
    }

    fn read(&self, first: usize, values: &mut [T]) -> Result<()> {
        assert!(first <= self.len && values.len() <= self.len - first);
        let from = self.start.address + (first * size_of::<T>()) as u64;
        // SAFETY: the range lies in this buffer, and `values` is borrowed until the wait below
        // ends.
        self.transfer(size_of_val(values), |bytes, stream| unsafe {
            sys::cuMemcpyDtoHAsync_v2(values.as_mut_ptr().cast(), from, bytes, stream)
        })?;
        self.gpu.wait()
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        self.gpu.count_freed(self.bytes());
        // A failure here is that of an earlier launch, which the next wait reports.
        // SAFETY: the address came from this pool, and the stream frees it after all work that uses
        // it.
        let _ = self.transfer(self.bytes(), |_, stream| unsafe {
            if self.gpu.info().has_memory_pools {
                sys::cuMemFreeAsync(self.start.address, stream)
            } else {
                sys::cuStreamSynchronize(stream);
                sys::cuMemFree_v2(self.start.address)
            }
        });
    }
}
