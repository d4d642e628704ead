//! Why a picture cannot be redrawn.

use gpuvision_cuda::DeviceError;

/// Why a picture could not be redrawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The picture's shape `(height, width, channels)` is not supported.
    #[error(
        "a picture has 1 to 4 channels and 1 to 2^32 - 1 pixels, and this one's shape is {0:?}"
    )]
    Shape((usize, usize, usize)),
    /// An option or the value of white is out of range.
    #[error("{0}")]
    Invalid(String),
    /// [`Options::importance`](crate::Options::importance) has no bright pixel.
    #[error("the importance mask is black all over")]
    NothingImportant,
    /// The GPU failed.
    #[error("the GPU could not be used")]
    Device(#[from] DeviceError),
}
