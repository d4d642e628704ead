//! Why regions cannot be measured.

use gpuvision_cuda::DeviceError;
use gpuvision_interface::Mistake;

/// Why labels could not be measured.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option or the spacing is out of range.
    #[error("{0}")]
    Invalid(String),
    /// The labels are none, or too many.
    #[error("{0}")]
    Labels(String),
    /// The channel with this index does not suit the labels.
    #[error("{1}")]
    Channel(usize, String),
    /// The GPU failed.
    #[error("the GPU could not be used")]
    Device(#[from] DeviceError),
}

impl From<Mistake> for Error {
    fn from(Mistake(rule): Mistake) -> Self {
        Self::Invalid(rule)
    }
}
