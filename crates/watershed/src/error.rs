//! Why a volume cannot be segmented.

use gpuvision_cuda::DeviceError;
use gpuvision_interface::Mistake;

/// Why a volume could not be segmented.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The volume or an option is out of range.
    #[error("{0}")]
    Invalid(String),
    /// [`Volume::mask`](crate::Volume::mask) does not suit the volume.
    #[error("{0}")]
    Mask(String),
    /// [`Volume::markers`](crate::Volume::markers) does not suit the volume, or holds something
    /// that is no label.
    #[error("{0}")]
    Markers(String),
    /// The progress callback asked to stop.
    #[error("the run was stopped")]
    Stopped,
    /// The GPU failed.
    #[error("the GPU could not be used")]
    Device(#[from] DeviceError),
}

impl From<Mistake> for Error {
    fn from(Mistake(rule): Mistake) -> Self {
        Self::Invalid(rule)
    }
}
