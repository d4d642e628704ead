//! Reads DLPack's description of an array on a GPU.

use dlpark::TensorRef;
use dlpark::ffi::DLManagedTensor;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::failure::raised;

/// The address, DLPack's code and bits of the type, the shape and the strides.
type Description = (u64, u8, u8, Vec<i64>, Vec<i64>);

/// It does not consume the capsule, which therefore keeps the array alive and frees it in the end.
#[pyfunction]
pub(crate) fn describe_capsule(capsule: &Bound<PyCapsule>) -> PyResult<Description> {
    let managed = capsule.pointer_checked(Some(c"dltensor"))?.cast::<DLManagedTensor>();
    // SAFETY: a capsule of that name holds one of these for as long as it lives.
    let tensor = unsafe { TensorRef::from_raw(&managed.as_ref().dl_tensor) }.map_err(raised)?;
    let (address, dtype) = (tensor.data_ptr().addr() as u64 + tensor.byte_offset(), tensor.dtype());
    let strides = tensor.strides_or_compact().map_err(raised)?.to_vec();
    Ok((address, dtype.code.0, dtype.bits, tensor.shape().to_vec(), strides))
}
