//! Chooses the device for each input, and opens each device once.

use std::str::FromStr;

use anyhow::Result;
use gpuvision_cuda::{Device, DeviceError, Gpu};

use crate::failure::device_error;

/// About what it takes to open a GPU, load the kernels and close it again.
const GPU_OPENING_SECONDS: f64 = 0.4;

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

/// An algorithm's entry point on each device, opened when it is first needed.
pub(crate) struct Engines<E> {
    choice: DeviceChoice,
    open: fn(Device) -> Result<E>,
    /// The one that was asked for, or the CPU under `auto`.
    usual: Option<E>,
    /// Under `auto`, once it has been tried: the GPU, if there is one.
    gpu: Option<Option<E>>,
}

impl<E> Engines<E> {
    pub(crate) fn new(choice: DeviceChoice, open: fn(Device) -> Result<E>) -> Self {
        if let DeviceChoice::Fixed(Device::Cuda(index)) = choice {
            // The driver starts while the input is read. A failure comes again when the engine
            // opens.
            std::thread::spawn(move || Gpu::open(index).map(drop));
        }
        Self { choice, open, usual: None, gpu: None }
    }

    /// Runs `compute` on the chosen device. `core_seconds` is the whole batch's work on one CPU
    /// core.
    pub(crate) fn run<T>(
        &mut self,
        core_seconds: f64,
        compute: impl Fn(&mut E, Device) -> Result<T>,
    ) -> Result<(T, Device)> {
        let device = match self.choice {
            DeviceChoice::Fixed(device) => device,
            DeviceChoice::Auto => {
                if let Some(gpu) = self.worthwhile_gpu(core_seconds) {
                    match compute(gpu, Device::Cuda(0)) {
                        Err(error) if device_error(&error) == Some(&DeviceError::OutOfMemory) => {}
                        outcome => return Ok((outcome?, Device::Cuda(0))),
                    }
                }
                Device::Cpu
            }
        };
        let engine = match &mut self.usual {
            Some(engine) => engine,
            unopened => unopened.insert((self.open)(device)?),
        };
        Ok((compute(engine, device)?, device))
    }

    fn worthwhile_gpu(&mut self, core_seconds: f64) -> Option<&mut E> {
        if self.gpu.is_none()
            && core_seconds / rayon::current_num_threads() as f64 > GPU_OPENING_SECONDS
        {
            self.gpu = Some((self.open)(Device::Cuda(0)).ok());
        }
        self.gpu.as_mut()?.as_mut()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn device_used(
        open: fn(Device) -> Result<Device>,
        core_seconds: f64,
        gpu_fails: Option<DeviceError>,
    ) -> Result<Device> {
        let compute = |device: &mut Device, _| match (&gpu_fails, *device) {
            (Some(error), Device::Cuda(_)) => Err(error.clone().into()),
            (_, device) => Ok(device),
        };
        let (ran_on, reported) =
            Engines::new(DeviceChoice::Auto, open).run(core_seconds, compute)?;
        assert_eq!(ran_on, reported);
        Ok(reported)
    }

    #[test]
    fn auto_takes_the_gpu_for_a_large_job_only() {
        assert_eq!(device_used(Ok, 0.01, None).unwrap(), Device::Cpu);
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
            device_used(Ok, 1e6, Some(DeviceError::Driver { code: 700, message: String::new() }))
                .is_err()
        );
    }
}
