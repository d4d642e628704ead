//! The CUDA driver, views, buffers, copies, typed launches, scan and sort.
//!
//! This is the only crate that names `cust`. It builds without a CUDA toolkit and starts without a
//! driver, where [`Gpu::open`] says why there is no GPU.
//!
//! All work on a [`Gpu`] runs in order on one stream. Buffers come from a stream-ordered pool of
//! our own, so allocating and dropping one costs about as much as a launch and waits for nothing.
//! A thread's current context is the same after any call as before it.
//!
//! ```no_run
//! use gpuvision_cuda::Gpu;
//!
//! let gpu = Gpu::open(0)?;
//! let mut counts = gpu.upload(&[3, 0, 2])?;
//! let total = gpu.exclusive_sum(&mut counts)?;
//! assert_eq!((counts.download()?, total), (vec![0, 3, 3], 5));
//! # Ok::<(), gpuvision_cuda::DeviceError>(())
//! ```

mod array;
mod buffer;
mod card;
mod copies;
mod device;
mod driver;
mod error;
mod event;
mod gpu;
mod launch;
mod module;
mod ptx;
mod ranked_set;
mod samples;
mod scan;
mod sort;
mod stream;
mod timings;
mod view;

pub use array::DeviceArray;
pub use buffer::{Buffer, Ptr};
pub use card::release_memory;
pub use device::{Device, GpuInfo, gpus};
pub use error::{DeviceError, Result};
pub use gpu::Gpu;
pub use launch::{Argument, Grid, Kernel};
pub use module::Module;
pub use ptx::entries;
pub use ranked_set::{RankedSet, RankedSetRef};
pub use samples::{DeviceSamples, SamplesRef};
pub use stream::Stream;
pub use timings::{Stopwatch, Timings};
pub use view::View;
