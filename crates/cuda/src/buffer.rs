//! Arrays in device memory.

use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use cust::sys;

use crate::error::{DeviceError, Result};
use crate::gpu::Gpu;

/// An array in device memory, freed in stream order when it is dropped.
pub struct Buffer<T> {
    gpu: Gpu,
    start: Ptr<T>,
    len: usize,
    owner: Owner,
}

/// Who frees a buffer's memory.
enum Owner {
    Itself,
    Caller,
    /// The buffer that it was split from, when its last part is dropped.
    Whole {
        _kept: Arc<Buffer<u8>>,
    },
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

    pub(crate) fn at(address: u64) -> Self {
        Self { address, element: PhantomData }
    }

    pub(crate) fn address(self) -> u64 {
        self.address
    }

    /// The address so many elements on.
    pub fn offset(self, elements: usize) -> Self {
        Self::at(self.address + (elements * size_of::<T>()) as u64)
    }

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
        let start = Ptr::at(self.take_memory(bytes)?);
        Ok(Buffer { gpu: self.clone(), start, len, owner: Owner::Itself })
    }

    /// As [`Self::alloc`], for the one array that a run returns: the caller may have a place for it.
    pub fn alloc_output<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        match self.output {
            Some((address, bytes)) if bytes == len * size_of::<T>() => {
                Ok(Buffer { gpu: self.clone(), start: Ptr::at(address), len, owner: Owner::Caller })
            }
            _ => self.alloc(len),
        }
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
        // SAFETY: the buffer is as long.
        unsafe { self.copy_up(buffer.start.address, &[bytemuck::cast_slice(values)])? };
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

    pub(crate) fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The same memory as values of a type whose size divides this one's.
    pub fn cast<U: Pod>(mut self) -> Buffer<U> {
        const { assert!(size_of::<T>().is_multiple_of(size_of::<U>())) };
        let (gpu, start, len) =
            (self.gpu.clone(), self.start.cast(), self.bytes() / size_of::<U>());
        Buffer { gpu, start, len, owner: std::mem::replace(&mut self.owner, Owner::Caller) }
    }

    /// The same memory as so many buffers of equal length.
    pub fn split(self, parts: usize) -> impl Iterator<Item = Self> {
        let (len, whole) = (self.len / parts, Arc::new(self.cast::<u8>()));
        (0..parts).map(move |part| Self {
            gpu: whole.gpu.clone(),
            start: whole.start.cast().offset(part * len),
            len,
            owner: Owner::Whole { _kept: whole.clone() },
        })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.len * size_of::<T>()
    }

    /// Queues a copy or a fill, unless it is empty: the driver refuses null addresses.
    fn transfer(
        &self,
        bytes: usize,
        queue: impl FnOnce(usize, sys::CUstream) -> sys::CUresult,
    ) -> Result<()> {
        if bytes == 0 { Ok(()) } else { self.gpu.call(|stream| queue(bytes, stream)) }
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

    /// Another buffer with the same values.
    pub fn duplicate(&self) -> Result<Self> {
        let copy = self.gpu.alloc(self.len)?;
        // SAFETY: both are as long.
        self.transfer(self.bytes(), |bytes, stream| unsafe {
            sys::cuMemcpyDtoDAsync_v2(copy.start.address, self.start.address, bytes, stream)
        })?;
        Ok(copy)
    }

    /// The values, once the work queued so far is done.
    pub fn download(&self) -> Result<Vec<T>> {
        self.download_first(self.len)
    }

    /// The first `len` values, once the work queued so far is done. Panics if there are fewer.
    pub fn download_first(&self, len: usize) -> Result<Vec<T>> {
        let mut values = bytemuck::zeroed_vec(len);
        self.read(0, &mut values)?;
        Ok(values)
    }

    /// One value, once the work queued so far is done. Panics if the index is out of range.
    pub fn get(&self, index: usize) -> Result<T> {
        let mut value = [T::zeroed()];
        self.read(index, &mut value)?;
        Ok(value[0])
    }

    pub(crate) fn read(&self, first: usize, values: &mut [T]) -> Result<()> {
        assert!(first <= self.len && values.len() <= self.len - first);
        let from = self.start.offset(first).address;
        // SAFETY: the range lies in this buffer.
        unsafe { self.gpu.copy_down(from, bytemuck::cast_slice_mut(values)) }
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        if let Owner::Itself = self.owner {
            // A failure here is that of an earlier launch, which the next wait reports.
            // SAFETY: the memory is this buffer's own.
            let _ = unsafe { self.gpu.give_memory(self.start.address, self.bytes()) };
        }
    }
}
