//! Why a mask cannot be labelled.

use gpuvision_cuda::DeviceError;
use gpuvision_samples::RoiError;

/// Why a mask could not be labelled.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The mask's shape `(height, width, channels)` is not supported.
    #[error("a mask has 1 to 4 channels and 1 to 2^32 - 1 pixels, and this one's shape is {0:?}")]
    Shape((usize, usize, usize)),
    /// [`Options::roi`](crate::Options::roi) is empty or not wholly inside the mask.
    #[error(transparent)]
    Roi(#[from] RoiError),
    /// A [`Value::Colour`](crate::Value::Colour) was given for a mask that has one value a pixel.
    #[error("this mask stores one number a pixel, a grey or a palette index, and no R,G,B")]
    NoColours,
    /// The volume has no voxels or too many, or an option is for pictures only.
    #[error("{0}")]
    Volume(&'static str),
    /// The GPU failed.
    #[error("the GPU could not be used")]
    Device(#[from] DeviceError),
}
