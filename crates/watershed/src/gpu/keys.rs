//! The relief's keys.

use gpuvision_cuda::{Buffer, DeviceSamples, Ptr, Result};

use super::device::{Cuda, Relief};
use crate::keys::Encoding;

pub(super) fn keys(
    cuda: &Cuda,
    samples: &DeviceSamples,
    foreground: Option<&Buffer<u8>>,
    encoding: Encoding,
) -> Result<Relief> {
    let ((grid, count), foreground) =
        (cuda.striding(samples.count()), foreground.map_or(Ptr::NULL, Buffer::ptr));
    let relief = cuda.new_relief(samples.count(), encoding)?;
    // SAFETY: the relief has the samples' shape, and so has the foreground unless it is null.
    unsafe {
        cuda.kernels.encode_keys(
            grid,
            samples.as_argument(),
            foreground,
            count,
            encoding,
            relief.as_argument(),
        )?
    };
    Ok(relief)
}
