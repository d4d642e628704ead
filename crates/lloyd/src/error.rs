//! What can be wrong with a solid, its sites or the options.

use gpuvision_cuda::DeviceError;

/// The most sites or tets: their indices must fit 31 bits.
pub(crate) const MAX_COUNT: usize = i32::MAX as usize;

/// Why the cells could not be found.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The mesh or an option is out of range.
    #[error("{0}")]
    Invalid(String),
    /// The sites are too few, too many or too far away.
    #[error("{0}")]
    Sites(String),
    /// There is not one usable weight for each site.
    #[error("{0}")]
    Weights(String),
    /// There is not one usable share for each site, or no weights give the cells those.
    #[error("{0}")]
    Volumes(String),
    /// There is not one usable density for each vertex.
    #[error("{0}")]
    Density(String),
    /// The cells' volume is this many times the tets'.
    #[error("the cells' volume is {0} times the tets'; do some tets overlap?")]
    VolumeMismatch(f64),
    /// The GPU failed.
    #[error("the GPU could not be used")]
    Device(#[from] DeviceError),
}

pub(crate) fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Invalid(cause())) }
}
