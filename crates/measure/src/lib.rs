//! The size, shape, brightness and contacts of labelled regions, on a GPU or the CPU.
//!
//! Both devices sum in integers, so they give the same tables. docs/measure.md defines the columns.
//!
//! ```
//! use gpuvision_measure::{Device, Labelled, Measurer, Options, Values};
//!
//! let labels = ndarray::array![[[7_u8, 7, 0], [7, 9, 9]]];
//! let labels = labels.view().into();
//! let found = Measurer::new(Device::Cpu)?.run(&Labelled::new(&labels), &Options::default())?;
//!
//! assert_eq!(found.regions.get("voxels"), Some(&Values::Integers(vec![3, 2])));
//! # Ok::<(), gpuvision_measure::Error>(())
//! ```

mod axes;
mod columns;
mod contact;
mod cpu;
mod error;
#[doc(hidden)]
pub mod front;
mod gpu;
mod merging;
mod options;
#[doc(hidden)]
pub mod parts;
mod steps;
mod surface;

use gpuvision_cuda::Gpu;

pub use error::Error;
pub use gpuvision_cuda::{Device, DeviceError, Stream, Timings, View};
pub use gpuvision_interface::{Columns, Values};
pub use gpuvision_samples::SampleType;
pub use options::{Channel, Labelled, Options};
pub use steps::Measurements;

/// Measures labels on one device.
pub struct Measurer {
    gpu: Option<gpu::Cuda>,
}

impl Measurer {
    /// Opens the device.
    pub fn new(device: Device) -> Result<Self, Error> {
        Ok(Self { gpu: Gpu::of(device)?.map(gpu::Cuda::new) })
    }

    /// Works on a stream of the caller's.
    pub fn on_stream(stream: &Stream) -> Self {
        Self { gpu: Some(gpu::Cuda::new(stream.gpu())) }
    }

    /// Measures each region. The arrays may lie on the host or a GPU.
    pub fn run(&mut self, input: &Labelled, options: &Options) -> Result<Measurements, Error> {
        match &self.gpu {
            Some(gpu) => steps::run(gpu, input, options),
            None => steps::run(&cpu::Cpu, input, options),
        }
    }
}
