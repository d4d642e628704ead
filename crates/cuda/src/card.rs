//! What all streams on one GPU share. It is kept until the process ends, as a context is slow to
//! make and to destroy.

use std::collections::BTreeMap;
use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cust::device::Device;
use cust::sys::{self, CUresult};

use crate::device::{GpuInfo, gpus, start_driver};
use crate::error::{Checked, DeviceError, Result};

/// A module with no kernels, of the same version as all the others.
const EMPTY_PTX: &str = ".version 8.4\n.target sm_75\n.address_size 64\n";

static CARDS: Mutex<BTreeMap<u32, &Card>> = Mutex::new(BTreeMap::new());

pub(crate) struct Card {
    pub(crate) info: GpuInfo,
    /// The primary one, which CuPy, PyTorch and the CUDA runtime use too.
    context: Handle<sys::CUctx_st>,
    /// Our own: other libraries share the default pool and its settings. A virtual GPU has none.
    pub(crate) pool: Option<Handle<sys::CUmemPoolHandle_st>>,
    pub(crate) idle_streams: Mutex<Vec<Handle<sys::CUstream_st>>>,
}

/// One of the driver's objects, which any thread may use.
pub(crate) struct Handle<T>(pub(crate) *mut T);

// SAFETY: the driver locks what it must.
unsafe impl<T> Send for Handle<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Handle<T> {}

/// A value for each GPU, made when it is first needed there and kept until the process ends.
pub(crate) struct OnEachCard<T: 'static>(Mutex<BTreeMap<u32, &'static T>>);

impl<T> OnEachCard<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    pub(crate) fn has(&self, card: &Card) -> bool {
        locked(&self.0).contains_key(&card.info.index)
    }

    pub(crate) fn get(&self, card: &Card, make: impl FnOnce() -> Result<T>) -> Result<&'static T> {
        let mut values = locked(&self.0);
        if let Some(value) = values.get(&card.info.index) {
            return Ok(value);
        }
        let value = Box::leak(Box::new(card.within(make)?));
        Ok(values.entry(card.info.index).or_insert(value))
    }
}

/// No lock of this crate guards a value that a panic could leave half changed.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns to each open GPU the memory that we keep for the next job. It waits for all work there.
pub fn release_memory() -> Result<()> {
    let cards: Vec<_> = locked(&CARDS).values().copied().collect();
    // A forked child has no say in its parent's memory.
    cards.into_iter().filter(|_| start_driver().is_ok()).try_for_each(|card| {
        // SAFETY: it takes no arguments. The pool counts memory as free once a wait has seen it so.
        card.call(|| unsafe { sys::cuCtxSynchronize() })?;
        card.trim_pool()
    })
}

impl Card {
    pub(crate) fn open(index: u32) -> Result<&'static Self> {
        start_driver()?;
        let mut cards = locked(&CARDS);
        if let Some(card) = cards.get(&index) {
            return Ok(card);
        }
        let all = gpus()?;
        let info = all.get(index as usize).cloned().ok_or_else(|| {
            DeviceError::Unavailable(format!(
                "there is no GPU {index}: the driver sees {}, counted from 0",
                all.len()
            ))
        })?;
        info.supported()?;

        let (device, mut context) = (Device::get_device(index).checked()?.as_raw(), null_mut());
        // SAFETY: the driver writes one handle to a live local.
        unsafe { sys::cuDevicePrimaryCtxRetain(&mut context, device) }.checked()?;
        let mut card =
            Self { info, context: Handle(context), pool: None, idle_streams: Mutex::default() };
        // Modules are loaded in the middle of a job, too late to choose another device.
        card.within(|| cust::module::Module::from_ptx(EMPTY_PTX, &[]).checked().map(drop))?;
        if card.info.has_memory_pools {
            card.pool = Some(card.within(|| new_pool(device))?);
        }
        Ok(cards.entry(index).or_insert(Box::leak(Box::new(card))))
    }

    /// Whether anything in this process has made the GPU's context. This does not start the driver.
    pub(crate) fn is_open(index: u32) -> bool {
        let (mut flags, mut is_active) = (0, 0);
        Device::get_device(index).is_ok_and(|device| {
            // SAFETY: the driver writes two integers to live locals.
            unsafe { sys::cuDevicePrimaryCtxGetState(device.as_raw(), &mut flags, &mut is_active) };
            is_active != 0
        })
    }

    /// Runs `work` with this GPU's context current, and then restores the thread's own.
    pub(crate) fn within<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut current = null_mut();
        // SAFETY: the driver writes one handle to a live local, and the context is never released.
        unsafe {
            sys::cuCtxGetCurrent(&mut current).checked()?;
            if current == self.context.0 {
                return work();
            }
            sys::cuCtxPushCurrent_v2(self.context.0).checked()?;
            let outcome = work();
            sys::cuCtxPopCurrent_v2(&mut current);
            outcome
        }
    }

    /// [`Self::within`] for one call of the driver.
    pub(crate) fn call(&self, call: impl FnOnce() -> CUresult) -> Result<()> {
        self.within(|| call().checked())
    }

    /// Lets others have what the pool holds and no buffer uses.
    pub(crate) fn trim_pool(&self) -> Result<()> {
        // SAFETY: the handle is the driver's, and memory in use stays.
        self.pool
            .iter()
            .try_for_each(|pool| self.call(|| unsafe { sys::cuMemPoolTrimTo(pool.0, 0) }))
    }
}

/// By default a pool hands freed memory back at every wait, and the next job would map it again.
fn new_pool(device: sys::CUdevice) -> Result<Handle<sys::CUmemPoolHandle_st>> {
    let properties = sys::CUmemPoolProps {
        allocType: sys::CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED,
        handleTypes: sys::CUmemAllocationHandleType::CU_MEM_HANDLE_TYPE_NONE,
        location: sys::CUmemLocation {
            type_: sys::CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE,
            id: device,
        },
        win32SecurityAttributes: null_mut(),
        reserved: [0; 64],
    };
    let (mut pool, mut kept_bytes) = (null_mut(), u64::MAX);
    let threshold = sys::CUmemPool_attribute::CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
    // SAFETY: the pointers are to live locals, and this attribute is a 64-bit integer.
    unsafe {
        sys::cuMemPoolCreate(&mut pool, &properties).checked()?;
        sys::cuMemPoolSetAttribute(pool, threshold, (&raw mut kept_bytes).cast()).checked()?;
    }
    Ok(Handle(pool))
}

#[test]
fn the_empty_module_asks_as_much_of_the_driver_as_the_others() {
    assert!(crate::kernels!(@ptx "primitives/scan.ptx").contains(EMPTY_PTX));
}
