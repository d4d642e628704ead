//! The CUDA driver, device buffers, typed launches, scan and sort.
//!
//! This is the only crate that names `cust`. It builds without a CUDA toolkit and starts without a
//! driver, where [`Gpu::open`] says why there is no GPU.
//!
//! All work on a [`Gpu`] runs in order on one stream. Buffers come from the driver's stream-ordered
//! pool, so allocating and dropping one costs about as much as a launch and waits for nothing.
//!
//! ```no_run
//! use gpuvision_cuda::{Gpu, Scan};
//!
//! let gpu = Gpu::open(0)?;
//! let mut counts = gpu.upload(&[3, 0, 2])?;
//! let total = Scan::load(&gpu)?.exclusive_sum(&mut counts)?;
//! assert_eq!((counts.download()?, total), (vec![0, 3, 3], 5));
//! # Ok::<(), gpuvision_cuda::DeviceError>(())
//! ```

mod buffer;
mod device;
mod driver;
mod error;
mod gpu;
mod launch;
mod pages;
mod pinned;
mod ptx;
mod ranked_set;
mod samples;
mod scan;
mod sort;
mod timings;

pub use buffer::{Buffer, Ptr};
pub use device::{Device, GpuInfo, gpus};
pub use error::{DeviceError, Result};
pub use gpu::Gpu;
pub use launch::{Argument, Grid, Module};
pub use pinned::Pinned;
pub use ptx::entries;
pub use ranked_set::{RankedSet, RankedSetRef};
pub use samples::{DeviceSamples, SamplesRef};
pub use scan::Scan;
pub use sort::Sort;
pub use timings::{Stopwatch, Timings};
