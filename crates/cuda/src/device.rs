//! The devices that work can run on.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::{fmt, process};

use cust::device::DeviceAttribute;
use cust::{CudaFlags, sys};

use crate::error::{Checked, DeviceError, Result};

/// The compute capability that the PTX is built for: Turing's.
const LEAST_CAPABILITY: (i32, i32) = (7, 5);

/// Where an algorithm runs. The choice changes its speed and never its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// The threads of the current `rayon` pool.
    Cpu,
    /// The NVIDIA GPU with this index.
    Cuda(u32),
}

impl Device {
    /// The GPU's index, or `None` for the CPU.
    pub fn gpu_index(self) -> Option<u32> {
        match self {
            Self::Cpu => None,
            Self::Cuda(index) => Some(index),
        }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu => write!(f, "cpu"),
            Self::Cuda(index) => write!(f, "cuda:{index}"),
        }
    }
}

/// What the driver says of one GPU.
#[derive(Clone, Debug)]
pub struct GpuInfo {
    /// Its index, as in `cuda:N`.
    pub index: u32,
    /// Its product name.
    pub name: String,
    /// Its memory in bytes.
    pub memory: usize,
    /// Its compute capability, major and minor.
    pub capability: (i32, i32),
    /// The number of its streaming multiprocessors.
    pub multiprocessors: u32,
    /// A virtual GPU may have none.
    pub(crate) has_memory_pools: bool,
}

impl GpuInfo {
    /// Whether the kernels run on this GPU, or why not.
    pub fn supported(&self) -> Result<()> {
        if self.capability >= LEAST_CAPABILITY {
            return Ok(());
        }
        let (major, minor) = LEAST_CAPABILITY;
        Err(DeviceError::Unavailable(format!(
            "{} is too old: compute capability {major}.{minor} is needed",
            self.name
        )))
    }
}

/// The GPUs that the driver sees, or why there are none.
pub fn gpus() -> Result<Vec<GpuInfo>> {
    start_driver()?;
    (0..cust::device::Device::num_devices().checked()?).map(describe).collect()
}

/// A child of `fork` inherits the driver's state, and none of its threads.
pub(crate) fn start_driver() -> Result<()> {
    static STARTED_IN: AtomicU32 = AtomicU32::new(0);

    match STARTED_IN.load(Relaxed) {
        0 => cust::init(CudaFlags::empty())
            .checked()
            .map(|()| STARTED_IN.store(process::id(), Relaxed)),
        process if process == process::id() => Ok(()),
        _ => Err(DeviceError::Unavailable(
            "this process was forked from one that had used a GPU; spawn it instead".to_owned(),
        )),
    }
}

fn describe(index: u32) -> Result<GpuInfo> {
    let device = cust::device::Device::get_device(index).checked()?;
    let attribute = |attribute| device.get_attribute(attribute).checked();
    let (mut has_memory_pools, pools) =
        (0, sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED);
    // SAFETY: the driver writes one integer to a live local.
    unsafe { sys::cuDeviceGetAttribute(&mut has_memory_pools, pools, device.as_raw()) }
        .checked()?;
    Ok(GpuInfo {
        index,
        name: device.name().checked()?,
        memory: device.total_memory().checked()?,
        capability: (
            attribute(DeviceAttribute::ComputeCapabilityMajor)?,
            attribute(DeviceAttribute::ComputeCapabilityMinor)?,
        ),
        multiprocessors: attribute(DeviceAttribute::MultiprocessorCount)? as u32,
        has_memory_pools: has_memory_pools != 0,
    })
}
