//! Refuses a job that the machine's memory cannot hold, before the kernel kills it.

use anyhow::{Result, ensure};
use gpuvision_cuda::Device;
use rustix::process::{Resource, getrlimit};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// A smaller job is not worth asking the system about.
const SMALL_BYTES: u64 = 64 << 20;

/// Roughly the bytes that one input's work takes, beside the input itself.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    pub(crate) on_cpu: u64,
    pub(crate) on_gpu: u64,
    /// In the machine's own memory, while a GPU works.
    pub(crate) beside_gpu: u64,
}

impl Needs {
    pub(crate) fn check(&self, device: Device) -> Result<()> {
        let needed = if device == Device::Cpu { self.on_cpu } else { self.beside_gpu };
        if needed > SMALL_BYTES {
            let available = available_bytes();
            let (needs, has) = (gigabytes(needed), gigabytes(available));
            ensure!(
                needed <= available,
                "this needs about {needs} of memory and {has} is free; crop or split the input, or use a larger machine"
            );
        }
        Ok(())
    }

    /// What to say when the GPU has run out.
    pub(crate) fn gpu_advice(&self) -> String {
        let amount = if self.on_gpu > 0 {
            format!("this needs about {} on the GPU; ", gigabytes(self.on_gpu))
        } else {
            String::new()
        };
        format!("{amount}use --device cpu or a smaller input")
    }
}

fn gigabytes(bytes: u64) -> String {
    format!("{:.1} GB", bytes as f64 / 1e9)
}

/// The least of what the machine, the control group and `ulimit -v` leave.
fn available_bytes() -> u64 {
    let (mut system, own) = (System::new(), sysinfo::Pid::from_u32(std::process::id()));
    system.refresh_memory();
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[own]),
        false,
        ProcessRefreshKind::nothing().with_memory(),
    );
    let mapped = system.process(own).map_or(0, |process| process.virtual_memory());
    let address_space = getrlimit(Resource::As).current.map(|limit| limit.saturating_sub(mapped));
    // The group's own figure of free memory counts the page cache as used.
    let group = system
        .cgroup_limits()
        .map(|group| group.total_memory.saturating_sub(group.rss) + group.free_swap);
    [address_space, group]
        .into_iter()
        .flatten()
        .fold(system.available_memory() + system.free_swap(), u64::min)
}
