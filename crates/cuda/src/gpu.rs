//! An open GPU and a stream of work on it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cust::sys::{self, CUresult, CUstream};

use crate::card::{Card, Handle, locked};
use crate::device::{Device, GpuInfo};
use crate::error::{DeviceError, Result};

/// An open GPU and a stream of work on it. Clones share the stream, and any thread may use one.
#[derive(Clone)]
pub struct Gpu {
    queue: Arc<Queue>,
    /// The address and size of the caller's memory for a run's labels.
    pub(crate) output: Option<(u64, usize)>,
}

struct Queue {
    card: &'static Card,
    stream: Handle<sys::CUstream_st>,
    is_ours: bool,
    bytes_in_use: AtomicUsize,
    peak_bytes: AtomicUsize,
}

impl Gpu {
    /// Opens the GPU with this index. The first call for a GPU takes about 0.2 s, later ones none.
    pub fn open(index: u32) -> Result<Self> {
        let card = Card::open(index)?;
        let idle = locked(&card.idle_streams).pop();
        let mut stream = idle.map_or(std::ptr::null_mut(), |stream| stream.0);
        if stream.is_null() {
            let flags = sys::CUstream_flags::CU_STREAM_NON_BLOCKING as u32;
            // SAFETY: the driver writes one handle to a live local.
            card.call(|| unsafe { sys::cuStreamCreate(&mut stream, flags) })?;
        }
        Ok(Self::on(card, stream, true))
    }

    /// The GPU that a device names, or `None` for the CPU.
    pub fn of(device: Device) -> Result<Option<Self>> {
        device.gpu_index().map(Self::open).transpose()
    }

    /// Whether [`Self::open`] would be quick, since this or another library has opened the GPU.
    pub fn is_open(index: u32) -> bool {
        Card::is_open(index)
    }

    pub(crate) fn on(card: &'static Card, stream: CUstream, is_ours: bool) -> Self {
        let (stream, (bytes_in_use, peak_bytes)) = (Handle(stream), Default::default());
        Self {
            queue: Arc::new(Queue { card, stream, is_ours, bytes_in_use, peak_bytes }),
            output: None,
        }
    }

    /// What the driver says of this GPU.
    pub fn info(&self) -> &GpuInfo {
        &self.card().info
    }

    /// This GPU among the devices.
    pub fn device(&self) -> Device {
        Device::Cuda(self.info().index)
    }

    /// Waits until all the work queued so far is done.
    pub fn wait(&self) -> Result<()> {
        // SAFETY: the stream is alive.
        self.call(|stream| unsafe { sys::cuStreamSynchronize(stream) })
    }

    pub(crate) fn card(&self) -> &'static Card {
        self.queue.card
    }

    /// Makes one call of the driver on this stream.
    pub(crate) fn call(&self, call: impl FnOnce(CUstream) -> CUresult) -> Result<()> {
        self.card().call(|| call(self.queue.stream.0))
    }

    /// Puts all later work here after what another stream of the same GPU has queued.
    pub(crate) fn follow(&self, other: &Self) -> Result<()> {
        if self.queue.stream.0 == other.queue.stream.0 { Ok(()) } else { other.wait() }
    }

    /// The most bytes that buffers have held at once since the last call.
    pub(crate) fn take_peak_bytes(&self) -> usize {
        self.queue.peak_bytes.swap(self.queue.bytes_in_use.load(Relaxed), Relaxed)
    }

    /// The address of so many bytes; null for none.
    pub(crate) fn take_memory(&self, bytes: usize) -> Result<u64> {
        let Queue { card, bytes_in_use, peak_bytes, .. } = &*self.queue;
        // The pool would fill the card before it gave up, which takes seconds and starves others.
        if bytes > card.info.memory.saturating_sub(bytes_in_use.load(Relaxed)) {
            return Err(DeviceError::OutOfMemory);
        }
        let mut address = 0;
        if bytes > 0 {
            // SAFETY: the driver writes one address to a live local.
            let taken = self.call(|stream| unsafe {
                match &card.pool {
                    Some(pool) => sys::cuMemAllocFromPoolAsync(&mut address, bytes, pool.0, stream),
                    None => sys::cuMemAlloc_v2(&mut address, bytes),
                }
            });
            taken.or_else(|error| card.trim_pool().and(Err(error)))?;
        }
        peak_bytes.fetch_max(bytes_in_use.fetch_add(bytes, Relaxed) + bytes, Relaxed);
        Ok(address)
    }

    /// Frees memory after the work queued so far.
    ///
    /// # Safety
    ///
    /// It must have come from [`Self::take_memory`], and no later work may use it.
    pub(crate) unsafe fn give_memory(&self, address: u64, bytes: usize) -> Result<()> {
        self.queue.bytes_in_use.fetch_sub(bytes, Relaxed);
        // SAFETY: the caller's obligation.
        unsafe {
            match self.card().pool {
                _ if bytes == 0 => Ok(()),
                Some(_) => self.call(|stream| sys::cuMemFreeAsync(address, stream)),
                None => self.wait().and(self.call(|_| sys::cuMemFree_v2(address))),
            }
        }
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if self.is_ours {
            locked(&self.card.idle_streams).push(Handle(self.stream.0));
        }
    }
}
