//! Chooses the device for each input, and shares the GPU among the inputs in hand.

use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};

use anyhow::Result;
use gpuvision_cuda::{Device, DeviceError, Gpu};

use crate::failure::device_error;

/// About what it takes to open a GPU, load the kernels and close it again: less where the
/// driver stays loaded, and more where it does not.
const GPU_OPENING_SECONDS: f64 = 0.17;
/// What the driver's calls for the smallest input take. They do not overlap.
const GPU_SECONDS_AN_INPUT: f64 = 3e-4;
/// One input's copies overlap another's kernels. An input keeps its stream through its work on
/// the CPU too, so there are many.
const STREAMS: usize = 16;

/// The value of `--device`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DeviceChoice {
    Auto,
    Fixed(Device),
}

impl FromStr for DeviceChoice {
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

/// The size of the work that a device is chosen for.
#[derive(Clone, Copy)]
pub(crate) struct Load {
    /// The whole batch's time on the CPU, if all its inputs are like this one.
    pub(crate) cpu_seconds: f64,
    pub(crate) inputs: usize,
    /// Whether this part of it needs the memory to itself.
    pub(crate) is_large: bool,
}

/// An algorithm's entry points, opened as they are needed.
pub(crate) struct Engines<E> {
    choice: DeviceChoice,
    open: fn(Device) -> Result<E>,
    on_gpu: [Mutex<Option<E>>; STREAMS],
    turn: AtomicUsize,
    /// Under `auto`, once it has been tried: whether there is a GPU.
    has_gpu: OnceLock<bool>,
    /// Small jobs share it, and a large one takes it whole.
    memory: RwLock<()>,
}

impl<E> Engines<E> {
    pub(crate) fn new(choice: DeviceChoice, open: fn(Device) -> Result<E>) -> Self {
        if let DeviceChoice::Fixed(Device::Cuda(index)) = choice {
            // The driver starts while the input is read. A failure comes again when the engine
            // opens.
            std::thread::spawn(move || Gpu::open(index).map(drop));
        }
        Self {
            choice,
            open,
            on_gpu: Default::default(),
            turn: AtomicUsize::new(0),
            has_gpu: OnceLock::new(),
            memory: RwLock::default(),
        }
    }

    /// Runs `compute` on the chosen device.
    pub(crate) fn run<T>(
        &self,
        load: Load,
        compute: impl Fn(&mut E, Device) -> Result<T>,
    ) -> Result<(T, Device)> {
        let device = match self.choice {
            DeviceChoice::Fixed(device) => device,
            DeviceChoice::Auto if self.is_gpu_worthwhile(load) => Device::Cuda(0),
            DeviceChoice::Auto => Device::Cpu,
        };
        let on = |device, is_alone| Ok((self.run_on(device, is_alone, &compute)?, device));
        let is_full = |outcome: &Result<_>| {
            outcome
                .as_ref()
                .is_err_and(|error| device_error(error) == Some(&DeviceError::OutOfMemory))
        };
        let mut outcome = on(device, load.is_large);
        if is_full(&outcome) && !load.is_large {
            outcome = on(device, true);
        }
        if is_full(&outcome) && self.choice == DeviceChoice::Auto {
            outcome = on(Device::Cpu, load.is_large);
        }
        outcome
    }

    fn run_on<T>(
        &self,
        device: Device,
        is_alone: bool,
        compute: impl Fn(&mut E, Device) -> Result<T>,
    ) -> Result<T> {
        let _whole = is_alone.then(|| self.memory.write());
        let _share = (!is_alone).then(|| self.memory.read());
        if device == Device::Cpu {
            return compute(&mut (self.open)(device)?, device);
        }
        let free = self.on_gpu.iter().find_map(|engine| engine.try_lock().ok());
        let mut engine = free.unwrap_or_else(|| {
            let next = &self.on_gpu[self.turn.fetch_add(1, Relaxed) % STREAMS];
            next.lock().unwrap_or_else(PoisonError::into_inner)
        });
        match &mut *engine {
            Some(engine) => compute(engine, device),
            unopened => compute(unopened.insert((self.open)(device)?), device),
        }
    }

    fn is_gpu_worthwhile(&self, load: Load) -> bool {
        let opening = if self.has_gpu.get().is_some() { 0.0 } else { GPU_OPENING_SECONDS };
        load.cpu_seconds > opening + GPU_SECONDS_AN_INPUT * load.inputs as f64
            && *self.has_gpu.get_or_init(|| (self.open)(Device::Cuda(0)).is_ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn device_used(
        open: fn(Device) -> Result<Device>,
        cpu_seconds: f64,
        gpu_fails: Option<DeviceError>,
    ) -> Result<Device> {
        let compute = |device: &mut Device, _| match (&gpu_fails, *device) {
            (Some(error), Device::Cuda(_)) => Err(error.clone().into()),
            (_, device) => Ok(device),
        };
        let (ran_on, reported) = Engines::new(DeviceChoice::Auto, open)
            .run(Load { cpu_seconds, inputs: 1000, is_large: false }, compute)?;
        assert_eq!(ran_on, reported);
        Ok(reported)
    }

    #[test]
    fn auto_takes_the_gpu_for_a_large_job_only() {
        assert_eq!(device_used(Ok, 0.01, None).unwrap(), Device::Cpu);
        assert_eq!(device_used(Ok, 0.4, None).unwrap(), Device::Cpu, "a thousand tiny inputs");
        assert_eq!(device_used(Ok, 1e6, None).unwrap(), Device::Cuda(0));
    }

    #[test]
    fn auto_takes_the_cpu_when_the_gpu_is_missing_or_full() {
        let cpu_only = |device| {
            if device == Device::Cpu { Ok(device) } else { Err(anyhow::anyhow!("no driver")) }
        };
        assert_eq!(device_used(cpu_only, 1e6, None).unwrap(), Device::Cpu);
        assert_eq!(device_used(Ok, 1e6, Some(DeviceError::OutOfMemory)).unwrap(), Device::Cpu);
    }

    #[test]
    fn auto_does_not_hide_a_failing_gpu() {
        assert!(
            device_used(Ok, 1e6, Some(DeviceError::Unavailable("it has gone".to_owned()))).is_err()
        );
    }
}
