//! Labels that go out, as the kind of array that came in.
//!
//! On a GPU they are computed straight into an array of the caller's library, whose allocator knows
//! which streams still use it when it is dropped.

use anyhow::Result;
use gpuvision_cuda::{DeviceArray, Stream};
use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;

use crate::arrays::{Array, helper};

/// Where the labels of an array will go.
pub(crate) struct Destination<'py> {
    first: Bound<'py, PyAny>,
    shape: Vec<usize>,
    on_gpu: Option<Bound<'py, PyAny>>,
}

/// The half of a [`Destination`] that needs no GIL.
pub(crate) struct Outlet {
    /// That of the first argument, if it lies on a GPU.
    pub(crate) stream: Option<Stream>,
    has_output: bool,
}

/// Labels that have reached their outlet.
pub(crate) struct Delivered {
    on_host: Option<Vec<u32>>,
    is_unsigned: bool,
}

impl<'py> Destination<'py> {
    pub(crate) fn of(first: &Array<'py>) -> PyResult<(Self, Outlet)> {
        let (mut stream, mut on_gpu) = (first.stream().cloned(), None);
        if stream.is_some() {
            let room = helper(first.given.py(), "empty_labels")?.call1((&first.given,))?;
            if let Some((array, address)) = room.extract::<Option<(Bound<PyAny>, u64)>>()? {
                let bytes = first.shape.iter().product::<usize>() * size_of::<u32>();
                // SAFETY: the array is new, and no one sees it until `finish`, which ends the run's result.
                stream = stream.map(|stream| unsafe { stream.with_output(address, bytes) });
                on_gpu = Some(array);
            }
        }
        let outlet = Outlet { stream, has_output: on_gpu.is_some() };
        Ok((Self { first: first.given.clone(), shape: first.shape.clone(), on_gpu }, outlet))
    }

    pub(crate) fn finish(self, labels: Delivered) -> PyResult<Bound<'py, PyAny>> {
        let py = self.first.py();
        let array = match self.on_gpu {
            Some(array) => array,
            None => {
                let signed: Vec<i32> = bytemuck::cast_vec(labels.on_host.unwrap_or_default());
                signed.into_pyarray(py).reshape(self.shape)?.into_any()
            }
        };
        helper(py, "labels_like")?.call1((self.first, array, labels.is_unsigned))
    }
}

impl Outlet {
    pub(crate) fn deliver(&self, labels: DeviceArray<u32>, greatest: u32) -> Result<Delivered> {
        let on_host = match self.stream.as_ref().filter(|_| self.has_output) {
            Some(stream) => labels.into_output(stream).map(|()| None)?,
            None => Some(labels.download()?.into_raw_vec_and_offset().0),
        };
        Ok(Delivered { on_host, is_unsigned: i32::try_from(greatest).is_err() })
    }
}
