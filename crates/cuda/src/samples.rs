//! Samples of any stored type in device memory, in raster order.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use gpuvision_samples::{CowSamples, Dim, Sample, SampleType, with_samples};
use rayon::prelude::*;

use crate::view::{OnGpu, Place};
use crate::{Buffer, Gpu, Grid, Ptr, Result, View, kernels};

/// Samples on a GPU, in raster order and in their stored type. They may be a [`View`]'s own, which
/// can start at any multiple of a sample's size.
pub struct DeviceSamples<'a> {
    memory: Memory<'a>,
    sample_type: SampleType,
    dim: Dim,
}

enum Memory<'a> {
    Owned(Buffer<u8>),
    Borrowed(&'a Gpu, Ptr<u8>),
}

/// `Samples` in `kernels/common/samples.cuh`. It does not keep the samples alive.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SamplesRef {
    bytes: Ptr<u8>,
    type_code: u64,
}

/// `Strided` in `gather.cu`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Strided {
    start: Ptr<u8>,
    dim: [u64; 3],
    strides: [i64; 3],
}

kernels! {
    "primitives/gather.ptx" {
        fn gather(from: Strided, sample_bytes: u32, to: Ptr<u8>);
    }
}

impl<'a> DeviceSamples<'a> {
    /// A buffer's values. Panics unless `dim` spans them.
    pub fn of<T: Sample>(values: &'a Buffer<T>, dim: Dim) -> Self {
        assert_eq!(values.len(), dim.0 * dim.1 * dim.2);
        Self {
            memory: Memory::Borrowed(values.gpu(), values.ptr().cast()),
            sample_type: T::TYPE,
            dim,
        }
    }

    /// Samples that a kernel has computed. Panics unless `dim` spans the buffer.
    pub fn computed<T: Sample>(values: Buffer<T>, dim: Dim) -> Self {
        assert_eq!(values.len(), dim.0 * dim.1 * dim.2);
        Self { memory: Memory::Owned(values.cast()), sample_type: T::TYPE, dim }
    }

    /// The number of samples.
    pub fn count(&self) -> usize {
        self.dim.0 * self.dim.1 * self.dim.2
    }

    /// The lengths of the three axes, slowest first.
    pub fn dim(&self) -> Dim {
        self.dim
    }

    /// Whether the samples are `u8`, and a kernel may load 16 at once.
    pub fn are_aligned_bytes(&self) -> bool {
        self.sample_type == SampleType::U8 && self.start().1.address().is_multiple_of(16)
    }

    /// What a kernel takes.
    pub fn as_argument(&self) -> SamplesRef {
        SamplesRef { bytes: self.start().1, type_code: self.sample_type as u64 }
    }

    pub(crate) fn download<'b>(&self) -> Result<CowSamples<'b>> {
        let ((gpu, start), mut samples) =
            (self.start(), CowSamples::zeros(self.sample_type, self.dim));
        let bytes = with_samples!(CowSamples: &mut samples, array => {
            cast_slice_mut(array.as_slice_mut().expect("a new array has no gaps"))
        });
        // SAFETY: both sides have the same type and shape.
        unsafe { gpu.copy_down(start.address(), bytes)? };
        Ok(samples)
    }

    fn start(&self) -> (&Gpu, Ptr<u8>) {
        match &self.memory {
            Memory::Owned(buffer) => (buffer.gpu(), buffer.ptr()),
            Memory::Borrowed(gpu, start) => (gpu, *start),
        }
    }
}

impl Gpu {
    /// A view's samples on this GPU: the same memory if they lie there in raster order, else a copy.
    /// The view may be read until the next wait.
    pub fn load<'a>(&self, view: &View<'a>) -> Result<DeviceSamples<'a>> {
        let memory = match &view.0 {
            Place::Gpu(array) if array.gpu.device() == self.device() => {
                self.follow(array.gpu)?;
                match array.is_in_raster_order() {
                    true => Memory::Borrowed(array.gpu, Ptr::at(array.address)),
                    false => Memory::Owned(self.gather(&[array], view.bytes())?),
                }
            }
            Place::Gpu(_) => Memory::Owned(self.upload_samples(&view.to_host()?)?),
            Place::Host(samples) => Memory::Owned(self.upload_samples(samples)?),
        };
        Ok(DeviceSamples { memory, sample_type: view.sample_type(), dim: view.dim() })
    }

    /// As [`Self::load`] for views of one type and shape, joined along their first axis. Panics if
    /// there are none.
    pub fn load_frames<'a>(&self, frames: &[View<'a>]) -> Result<DeviceSamples<'a>> {
        let (first, bytes) = (&frames[0], frames[0].bytes());
        assert!(frames.iter().all(|frame| frame.is_like(first)));
        let here = |frame| OnGpu::of(frame).filter(|array| array.gpu.device() == self.device());
        let memory = match frames.iter().map(here).collect::<Option<Vec<_>>>() {
            _ if frames.len() == 1 => return self.load(first),
            Some(arrays) => {
                arrays.iter().try_for_each(|array| self.follow(array.gpu))?;
                let places = (arrays[0].address..).step_by(bytes);
                match arrays
                    .iter()
                    .zip(places)
                    .all(|(it, place)| it.address == place && it.is_in_raster_order())
                {
                    true => Memory::Borrowed(arrays[0].gpu, Ptr::at(arrays[0].address)),
                    false => Memory::Owned(self.gather(&arrays, bytes)?),
                }
            }
            None => {
                let frames: Vec<_> = frames.par_iter().map(View::to_host).collect::<Result<_>>()?;
                let arrays: Vec<_> = frames.iter().map(bytes_of).collect();
                let buffer = self.alloc(frames.len() * bytes)?;
                // SAFETY: the buffer has room for all.
                unsafe { self.copy_up(buffer.ptr().address(), &arrays)? };
                Memory::Owned(buffer)
            }
        };
        let (rows, columns, channels) = first.dim();
        Ok(DeviceSamples {
            memory,
            sample_type: first.sample_type(),
            dim: (frames.len() * rows, columns, channels),
        })
    }

    /// An array that is only transposed or flipped goes up as it lies, and is put in order there.
    fn upload_samples(&self, samples: &CowSamples) -> Result<Buffer<u8>> {
        let (bytes, first, strides) = with_samples!(CowSamples: samples, array => {
            let Some(values) = array.as_slice_memory_order() else {
                return self.upload_samples(&View::from(array.view()).to_host()?);
            };
            let first = array.as_ptr().addr() - values.as_ptr().addr();
            (cast_slice::<_, u8>(values), first as u64, [0, 1, 2].map(|axis| array.strides()[axis]))
        });
        let (uploaded, sample_type, dim) =
            (self.upload(bytes)?, samples.sample_type(), samples.dim().into());
        let array = OnGpu {
            gpu: self,
            address: uploaded.ptr().address() + first,
            sample_type,
            dim,
            strides,
        };
        if array.is_in_raster_order() { Ok(uploaded) } else { self.gather(&[&array], bytes.len()) }
    }

    /// The arrays, of so many `bytes` each, back to back in raster order.
    fn gather(&self, arrays: &[&OnGpu], bytes: usize) -> Result<Buffer<u8>> {
        let gathered = self.alloc(arrays.len() * bytes)?;
        for (index, array) in arrays.iter().enumerate() {
            let from = Strided {
                start: Ptr::at(array.address),
                dim: array.dim.map(|length| length as u64),
                strides: array.strides.map(|stride| stride as i64),
            };
            let (size, to) = (array.sample_type.size(), gathered.ptr().offset(index * bytes));
            // SAFETY: whoever made the view vouches for its samples, and the buffer has room for all.
            unsafe {
                Kernels::on(self).gather(Grid::covering(bytes / size), from, size as u32, to)?
            };
        }
        Ok(gathered)
    }
}

fn bytes_of<'a>(in_raster_order: &'a CowSamples) -> &'a [u8] {
    with_samples!(CowSamples: in_raster_order, array => cast_slice(array.as_slice().expect("it has no gaps")))
}
