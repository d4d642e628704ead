//! Why a picture cannot be searched.

use gpuvision_cuda::DeviceError;
use gpuvision_samples::RoiError;

/// Why a picture could not be searched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option is out of range.
    #[error("{0}")]
    Invalid(String),
    /// The picture's shape `(height, width, channels)` is not supported.
    #[error(
        "a picture has 1 to 4 channels, 1 to 2^32 - 1 pixels and sides of at most 2^22, \
         and this one's shape is {0:?}"
    )]
    Shape((usize, usize, usize)),
    /// [`Options::roi`](crate::Options::roi) is empty or not wholly inside the picture.
    #[error(transparent)]
    Roi(#[from] RoiError),
    /// The GPU failed.
    #[error("the GPU could not be used")]
    Device(#[from] DeviceError),
}
