//! Why a GPU could not be used.

use cust::error::CudaError;
use cust::sys::CUresult;

use crate::driver;

/// The result of work on a GPU.
pub type Result<T> = std::result::Result<T, DeviceError>;

/// Why a GPU could not be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DeviceError {
    /// There is no driver or no such GPU, or one of them is too old.
    #[error("{0}")]
    Unavailable(String),
    /// The job needs more memory than the GPU has free.
    #[error("the GPU has too little free memory for this job")]
    OutOfMemory,
    /// Any other failure that the driver reports.
    #[error("the CUDA driver reports: {message} (code {code})")]
    #[non_exhaustive]
    Driver {
        /// The `CUresult`.
        code: u32,
        /// The driver's words for it.
        message: String,
    },
}

impl DeviceError {
    /// The error of this thread's latest failed driver call.
    fn last() -> Self {
        const OUT_OF_MEMORY: u32 = 2;
        const NO_DEVICE: u32 = 100;
        const NO_COMPILER: u32 = 221;
        const UNSUPPORTED_PTX_VERSION: u32 = 222;
        const FUNCTION_NOT_FOUND: u32 = 500;

        let unavailable = |reason: &str| Self::Unavailable(reason.to_owned());
        match driver::last_failure() {
            _ if !driver::is_installed() => {
                unavailable("no NVIDIA driver is installed (libcuda.so.1 was not found)")
            }
            OUT_OF_MEMORY => Self::OutOfMemory,
            NO_DEVICE => {
                unavailable("the NVIDIA driver sees no GPU (is CUDA_VISIBLE_DEVICES set?)")
            }
            NO_COMPILER => unavailable("the NVIDIA driver lacks its libnvidia-ptxjitcompiler"),
            UNSUPPORTED_PTX_VERSION | FUNCTION_NOT_FOUND => {
                unavailable("the NVIDIA driver is too old: 550 or later is needed")
            }
            code => Self::Driver { code, message: driver::describe(code) },
        }
    }
}

#[doc(hidden)]
impl From<DeviceError> for std::io::Error {
    fn from(error: DeviceError) -> Self {
        Self::other(error)
    }
}

/// Turns the outcome of a driver call into a [`Result`]. `cust`'s own error is not used: it loses
/// newer codes, and displaying it panics when there is no driver.
pub(crate) trait Checked<T> {
    fn checked(self) -> Result<T>;
}

impl<T> Checked<T> for std::result::Result<T, CudaError> {
    fn checked(self) -> Result<T> {
        self.map_err(|_| DeviceError::last())
    }
}

impl Checked<()> for CUresult {
    fn checked(self) -> Result<()> {
        if self == CUresult::CUDA_SUCCESS { Ok(()) } else { Err(DeviceError::last()) }
    }
}
