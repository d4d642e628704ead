//! Labels that go out, as the kind of array that came in.
//!
//! On a GPU they are computed straight into an array of the caller's library, whose allocator knows
//! which streams still use it when it is dropped.

use std::ops::Range;

use anyhow::Result;
use gpuvision_cuda::{DeviceArray, Stream};
use gpuvision_dispatch::check_room;
use gpuvision_interface::Cost;
use gpuvision_samples::Axis;
use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arrays::{Array, helper};

/// Where the labels of an array will go.
pub(crate) struct Destination<'a, 'py> {
    first: &'a Array<'py>,
    on_gpu: Option<Bound<'py, PyAny>>,
}

/// The half of a [`Destination`] that needs no GIL.
pub(crate) struct Outlet {
    /// That of the first argument, if it lies on a GPU.
    stream: Option<Stream>,
    /// That of the array on the GPU, if there is one.
    address: Option<u64>,
    on_host: Vec<u32>,
    frames: usize,
    frame_len: usize,
    greatest: u32,
}

impl<'a, 'py> Destination<'a, 'py> {
    pub(crate) fn of(first: &'a Array<'py>) -> PyResult<(Self, Outlet)> {
        let (stream, layout) = (first.stream().cloned(), &first.layout);
        let room = |_| {
            helper(first.given.py(), "empty_labels")?
                .call1((&first.given, layout.of_labels().0))?
                .extract()
        };
        let room: Option<Option<(Bound<PyAny>, u64)>> = stream.as_ref().map(room).transpose()?;
        let (on_gpu, address) = room.flatten().unzip();
        let (frames, frame_len) = (layout.len(Axis::Frame), layout.points() as usize);
        let outlet =
            Outlet { stream, address, on_host: Vec::new(), frames, frame_len, greatest: 0 };
        Ok((Self { first, on_gpu }, outlet))
    }

    pub(crate) fn finish(self, outlet: Outlet) -> PyResult<Bound<'py, PyAny>> {
        let (py, (shape, order)) = (self.first.given.py(), self.first.layout.of_labels());
        let array = match self.on_gpu {
            Some(array) => array,
            None => bytemuck::cast_vec::<_, i32>(outlet.on_host)
                .into_pyarray(py)
                .reshape(shape)?
                .into_any(),
        };
        let is_unsigned = i32::try_from(outlet.greatest).is_err();
        helper(py, "labels_like")?.call1((&self.first.given, array, is_unsigned, order))
    }
}

impl Outlet {
    /// A frame's cost, less the machine's memory for labels that stay on the GPU. Asking how much of
    /// that is free takes a good part of a short call.
    pub(crate) fn cost(&self, mut cost: Cost) -> Cost {
        let staying = self.address.map_or(0, |_| self.frame_len * size_of::<u32>());
        cost.needs.beside_gpu = cost.needs.beside_gpu.saturating_sub(staying as u64);
        cost
    }

    /// The caller's stream, on which the labels of these frames are computed in their place.
    pub(crate) fn stream(&self, frames: Range<usize>) -> Option<Stream> {
        let (stream, bytes) = (self.stream.clone()?, self.frame_len * size_of::<u32>());
        let Some(address) = self.address else { return Some(stream) };
        assert!(frames.end <= self.frames);
        // SAFETY: the array is new, and no one sees it until `finish`, when each run's result has ended.
        Some(unsafe {
            stream.with_output(address + (frames.start * bytes) as u64, frames.len() * bytes)
        })
    }

    /// Takes the labels of the frames from `first` on, of which none is over `greatest`.
    pub(crate) fn deliver(
        &mut self,
        first: usize,
        mut labels: Vec<DeviceArray<u32>>,
        greatest: u32,
    ) -> Result<()> {
        self.greatest = self.greatest.max(greatest);
        if self.address.is_some() {
            for (frame, labels) in (first..).zip(labels) {
                labels.into_output(&self.stream(frame..frame + 1).expect("it lies on a GPU"))?;
            }
        } else if self.frames == 1 {
            self.on_host = labels.remove(0).download()?.into_raw_vec_and_offset().0;
        } else {
            if self.on_host.is_empty() {
                check_room((self.frames * self.frame_len * size_of::<u32>()) as u64)?;
                self.on_host = vec![0; self.frames * self.frame_len];
            }
            let places = self.on_host[first * self.frame_len..].par_chunks_mut(self.frame_len);
            places.zip(labels).try_for_each(|(place, labels)| labels.copy_to(place))?;
        }
        Ok(())
    }
}
