//! Refuses a job that the machine's memory cannot hold, before the kernel kills it.

use gpuvision_cuda::Device;
use gpuvision_interface::Needs;
use gpuvision_memory::{ADVICE, free_bytes};

/// A smaller job is not worth asking the system about.
const SMALL_BYTES: u64 = 64 << 20;
const LARGE_BYTES: u64 = 256 << 20;

/// A job that needs more of the machine's memory than is free.
#[derive(Debug, thiserror::Error)]
#[error("this needs about {} of memory and {} is free; {ADVICE}", amount(*needed), amount(*free))]
pub struct TooLarge {
    needed: u64,
    free: u64,
}

/// Whether the machine has so many bytes left.
pub fn check_room(needed: u64) -> Result<(), TooLarge> {
    let free = if needed > SMALL_BYTES { free_bytes() } else { needed };
    if needed <= free { Ok(()) } else { Err(TooLarge { needed, free }) }
}

pub(crate) fn check_room_for(needs: Needs, device: Device) -> Result<(), TooLarge> {
    check_room(if device == Device::Cpu { needs.on_cpu } else { needs.beside_gpu })
}

/// Whether there may not be room for every core to do such a job at once.
pub(crate) fn are_large(needs: Needs) -> bool {
    needs.on_cpu.max(needs.on_gpu) > LARGE_BYTES
}

/// What to say when the GPU has run out.
pub fn gpu_advice(needs: Needs) -> String {
    let needs = match needs.on_gpu {
        0 => String::new(),
        bytes => format!("this needs about {} on the GPU; ", amount(bytes)),
    };
    format!(r#"{needs}use `device="cpu"` or a smaller input"#)
}

fn amount(bytes: u64) -> String {
    if bytes < 10_000_000_000 {
        format!("{} MB", bytes / 1_000_000)
    } else {
        format!("{} GB", bytes / 1_000_000_000)
    }
}
