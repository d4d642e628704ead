//! Chooses the device for a job, and refuses one that no device can hold.

mod room;

use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{OnceLock, RwLock};
use std::thread::{Builder, JoinHandle};

use anyhow::{Error, Result};
use gpuvision_cuda::{Device, DeviceError, Gpu};
use gpuvision_interface::Cost;

pub use self::room::{TooLarge, check_room, gpu_advice};

/// About what it takes to open a GPU, load the kernels and close it again: less where the
/// driver stays loaded, and more where it does not.
const GPU_OPENING_SECONDS: f64 = 0.17;

/// The variable that stands in for a choice that is not made.
pub const DEVICE_VARIABLE: &str = "GPUVISION_DEVICE";

/// The most CPU threads that may be asked for.
pub const MAX_THREADS: u16 = 1024;

/// The device that a user asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    /// The first GPU if the job repays it and fits in it.
    Auto,
    /// This one, or an error.
    Fixed(Device),
}

impl FromStr for Choice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let index = || text.strip_prefix("cuda:")?.parse().ok();
        match text {
            "auto" => Ok(Self::Auto),
            "cpu" => Ok(Self::Fixed(Device::Cpu)),
            "cuda" => Ok(Self::Fixed(Device::Cuda(0))),
            _ => index()
                .map(|index| Self::Fixed(Device::Cuda(index)))
                .ok_or("expected auto, cpu, cuda or cuda:N"),
        }
    }
}

/// The failure of a GPU that caused an error, if one did.
pub fn device_error(error: &Error) -> Option<&DeviceError> {
    // One that ends a write is inside an `io::Error`, which the chain passes over.
    error.chain().find_map(|cause| match cause.downcast_ref::<std::io::Error>() {
        Some(failed_write) => failed_write.get_ref()?.downcast_ref(),
        None => cause.downcast_ref(),
    })
}

/// Runs the inputs of one batch, each on its device, and shares the memory among them.
pub struct Dispatcher {
    choice: Choice,
    inputs: AtomicUsize,
    /// Under `auto`, once it has been tried: whether there is a GPU.
    has_gpu: OnceLock<bool>,
    /// Small jobs share it, and a large one takes it whole.
    memory: RwLock<()>,
    opening: Option<JoinHandle<()>>,
}

/// A process that exits while the driver starts may crash.
impl Drop for Dispatcher {
    fn drop(&mut self) {
        self.opening.take().map(JoinHandle::join);
    }
}

impl Dispatcher {
    /// For a batch of so many inputs.
    pub fn new(choice: Choice, inputs: usize) -> Self {
        let (inputs, has_gpu) = (inputs.into(), OnceLock::new());
        Self { choice, inputs, has_gpu, memory: RwLock::default(), opening: None }
    }

    /// Takes the batch to have about so many inputs from now on.
    pub fn expect(&self, inputs: usize) {
        self.inputs.store(inputs, Relaxed);
    }

    /// Has the driver start while the first input is read, if a GPU is asked for or if inputs that
    /// cost `at_least` this much repay one.
    pub fn open_early(&mut self, at_least: Option<Cost>) {
        let index = match self.choice {
            Choice::Fixed(device) => device.gpu_index(),
            Choice::Auto => at_least.filter(|&cost| self.repays_gpu(cost)).map(|_| 0),
        };
        // A failure comes again when the GPU is used.
        self.opening =
            index.and_then(|index| Builder::new().spawn(move || drop(Gpu::open(index))).ok());
    }

    /// Runs `compute` on the device that suits a batch of inputs that cost this much.
    pub fn run<T>(
        &self,
        cost: Cost,
        mut compute: impl FnMut(Device) -> Result<T>,
    ) -> Result<(T, Device)> {
        let has_gpu = || *self.has_gpu.get_or_init(|| Gpu::open(0).is_ok());
        let device = match self.choice {
            Choice::Fixed(device) => device,
            Choice::Auto if self.repays_gpu(cost) && has_gpu() => Device::Cuda(0),
            Choice::Auto => Device::Cpu,
        };
        let mut on = |device, is_alone: bool| {
            let _whole = is_alone.then(|| self.memory.write());
            let _share = (!is_alone).then(|| self.memory.read());
            room::check_room_for(cost.needs, device)?;
            Ok((compute(device)?, device))
        };
        let is_full = |outcome: &Result<_>| {
            outcome.as_ref().err().and_then(device_error) == Some(&DeviceError::OutOfMemory)
        };
        let is_large = room::are_large(cost.needs);
        let mut outcome = on(device, is_large);
        if is_full(&outcome) && !is_large && self.inputs.load(Relaxed) > 1 {
            outcome = on(device, true);
        }
        if is_full(&outcome) && self.choice == Choice::Auto {
            outcome = on(Device::Cpu, is_large);
        }
        outcome
    }

    fn repays_gpu(&self, cost: Cost) -> bool {
        let inputs = self.inputs.load(Relaxed);
        let cores = rayon::current_num_threads().min(inputs.saturating_mul(cost.most_cores));
        let saved = (cost.core_seconds / cores as f64 - cost.gpu_seconds) * inputs as f64;
        let is_open = || self.has_gpu.get().is_some() || Gpu::is_open(0);
        saved > GPU_OPENING_SECONDS || (saved > 0.0 && is_open())
    }
}

#[cfg(test)]
mod tests {
    use gpuvision_interface::Needs;

    use super::*;

    fn device_used(
        has_gpu: bool,
        core_seconds: f64,
        failure: Option<DeviceError>,
    ) -> Result<Device> {
        let compute = |device| match (&failure, device) {
            (Some(error), Device::Cuda(_)) => Err(error.clone().into()),
            (_, device) => Ok(device),
        };
        let (gpu_seconds, needs) = (Cost::on_gpu(0.0, 0), Needs::default());
        let cost = Cost { core_seconds, most_cores: 1, gpu_seconds, needs };
        let mut dispatcher = Dispatcher::new(Choice::Auto, 1000);
        dispatcher.has_gpu = has_gpu.into();
        let (ran_on, reported) = dispatcher.run(cost, compute)?;
        assert_eq!(ran_on, reported);
        Ok(reported)
    }

    #[test]
    fn auto_takes_the_gpu_for_a_large_job_only() {
        assert_eq!(device_used(true, 2e-4, None).unwrap(), Device::Cpu, "a thousand tiny inputs");
        assert_eq!(device_used(true, 1e3, None).unwrap(), Device::Cuda(0));
    }

    #[test]
    fn a_small_gain_does_not_repay_opening_a_gpu() {
        let cost =
            Cost { core_seconds: 0.1, most_cores: 1, gpu_seconds: 0.0, needs: Needs::default() };
        let dispatcher = Dispatcher::new(Choice::Auto, 1);
        assert!(!dispatcher.repays_gpu(cost));
        dispatcher.has_gpu.set(true).unwrap();
        assert!(dispatcher.repays_gpu(cost));
    }

    #[test]
    fn auto_takes_the_cpu_when_the_gpu_is_missing_or_full() {
        assert_eq!(device_used(false, 1e3, None).unwrap(), Device::Cpu);
        assert_eq!(device_used(true, 1e3, Some(DeviceError::OutOfMemory)).unwrap(), Device::Cpu);
    }

    #[test]
    fn auto_does_not_hide_a_failing_gpu() {
        let gone = DeviceError::Unavailable("it has gone".to_owned());
        assert!(device_used(true, 1e3, Some(gone)).is_err());
    }
}
