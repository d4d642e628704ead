//! An open GPU.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use cust::context::{Context, CurrentContext};
use cust::device::Device;
use cust::stream::{Stream, StreamFlags};
use cust::sys;

use crate::device::{GpuInfo, gpus};
use crate::error::{Checked, DeviceError, Result};

/// An open GPU and a stream of work on it. Clones share the stream, and any thread may use one.
#[derive(Clone)]
pub struct Gpu(Arc<Shared>);

struct Shared {
    info: GpuInfo,
    context: &'static Context,
    stream: Stream,
    bytes_in_use: AtomicUsize,
    peak_bytes: AtomicUsize,
}

impl Gpu {
    /// Opens the GPU with this index. The first call for a GPU takes about 0.3 s, later ones none.
    pub fn open(index: u32) -> Result<Self> {
        let all = gpus()?;
        let info = all.get(index as usize).cloned().ok_or_else(|| {
            DeviceError::Unavailable(format!(
                "there is no GPU {index}: the driver sees {}, counted from 0",
                all.len()
            ))
        })?;
        info.supported()?;
        let context = context(&info)?;
        CurrentContext::set_current(context).checked()?;
        let stream = Stream::new(StreamFlags::DEFAULT, None).checked()?;
        Ok(Self(Arc::new(Shared {
            info,
            context,
            stream,
            bytes_in_use: 0.into(),
            peak_bytes: 0.into(),
        })))
    }

    /// What the driver says of this GPU.
    pub fn info(&self) -> &GpuInfo {
        &self.0.info
    }

    /// Waits until all the work queued so far is done.
    pub fn wait(&self) -> Result<()> {
        self.stream()?.synchronize().checked()
    }

    /// The most bytes that buffers have held at once since the last call.
    pub fn take_peak_bytes(&self) -> usize {
        self.0.peak_bytes.swap(self.0.bytes_in_use.load(Relaxed), Relaxed)
    }

    /// The stream, with its context made current: the driver keeps one for each thread.
    pub(crate) fn stream(&self) -> Result<&Stream> {
        CurrentContext::set_current(self.0.context).checked()?;
        Ok(&self.0.stream)
    }

    /// The address of so many bytes from the pool; null for none.
    pub(crate) fn take_memory(&self, bytes: usize) -> Result<u64> {
        // The pool would fill the card before it gave up, which takes seconds and starves others.
        if bytes > self.0.info.memory.saturating_sub(self.0.bytes_in_use.load(Relaxed)) {
            return Err(DeviceError::OutOfMemory);
        }
        let mut address = 0;
        if bytes > 0 && !self.0.info.has_memory_pools {
            self.stream()?;
            // SAFETY: the driver writes one address to a live local.
            unsafe { sys::cuMemAlloc_v2(&mut address, bytes) }.checked()?;
        } else if bytes > 0 {
            // SAFETY: the driver writes one address to a live local.
            let taken =
                unsafe { sys::cuMemAllocAsync(&mut address, bytes, self.stream()?.as_inner()) };
            taken.checked().or_else(|error| self.return_spare_memory().and(Err(error)))?;
        }
        self.0.peak_bytes.fetch_max(self.0.bytes_in_use.fetch_add(bytes, Relaxed) + bytes, Relaxed);
        Ok(address)
    }

    /// Lets other processes have what the pool holds and no buffer uses.
    fn return_spare_memory(&self) -> Result<()> {
        // SAFETY: the handle is the driver's, and memory in use stays.
        unsafe { sys::cuMemPoolTrimTo(pool(self.0.info.index)?, 0) }.checked()
    }

    pub(crate) fn count_freed(&self, bytes: usize) {
        self.0.bytes_in_use.fetch_sub(bytes, Relaxed);
    }
}

/// The GPU's primary context. It is kept until the process ends, as it is slow to make and to
/// destroy.
fn context(&GpuInfo { index, has_memory_pools, .. }: &GpuInfo) -> Result<&'static Context> {
    static CONTEXTS: Mutex<BTreeMap<u32, &Context>> = Mutex::new(BTreeMap::new());

    let mut contexts = CONTEXTS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(context) = contexts.get(&index) {
        return Ok(context);
    }
    let context = Context::new(Device::get_device(index).checked()?).checked()?;
    if has_memory_pools {
        keep_freed_memory(pool(index)?)?;
    }
    Ok(contexts.entry(index).or_insert(Box::leak(Box::new(context))))
}

fn pool(index: u32) -> Result<sys::CUmemoryPool> {
    let (mut pool, device) = (std::ptr::null_mut(), Device::get_device(index).checked()?);
    // SAFETY: the driver writes one handle to a live local.
    unsafe { sys::cuDeviceGetDefaultMemPool(&mut pool, device.as_raw()) }.checked()?;
    Ok(pool)
}

/// By default the pool hands freed memory back at every wait, and the next job would map it again.
fn keep_freed_memory(pool: sys::CUmemoryPool) -> Result<()> {
    let mut threshold = u64::MAX;
    let attribute = sys::CUmemPool_attribute::CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
    // SAFETY: the pointer is to a live local, and this attribute is a 64-bit integer.
    unsafe { sys::cuMemPoolSetAttribute(pool, attribute, (&raw mut threshold).cast()) }.checked()
}
