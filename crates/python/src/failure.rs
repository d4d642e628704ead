//! Errors as Python's exceptions, and warnings as its warnings.

use std::ffi::CString;

use gpuvision_dispatch::{TooLarge, device_error};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(gpuvision, DeviceError, PyRuntimeError, "A GPU is missing or has failed.");

pub(crate) fn raised(error: impl Into<anyhow::Error>) -> PyErr {
    let error = error.into();
    let message = format!("{error:#}");
    match device_error(&error) {
        Some(gpuvision_cuda::DeviceError::OutOfMemory) => PyMemoryError::new_err(message),
        Some(_) => DeviceError::new_err(message),
        None if error.is::<TooLarge>() => PyMemoryError::new_err(message),
        None => PyValueError::new_err(message),
    }
}

/// An error with the argument that is at fault before it.
pub(crate) fn blamed(argument: &str, error: impl Into<anyhow::Error>) -> anyhow::Error {
    error.into().context(format!("`{argument}`"))
}

pub(crate) fn wrong_value(argument: &str, cause: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(format!("`{argument}`: {cause}"))
}

pub(crate) fn warn(py: Python, warnings: impl IntoIterator<Item = String>) -> PyResult<()> {
    /// The frame of whoever called the package's function.
    const CALLER: i32 = 2;
    let category = py.get_type::<PyUserWarning>();
    warnings
        .into_iter()
        .try_for_each(|text| PyErr::warn(py, &category, &CString::new(text)?, CALLER))
}
