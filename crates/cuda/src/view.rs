//! Borrowed arrays, on the host or a GPU.

use std::ops::Range;

use gpuvision_samples::{CowSamples, Dim, Rect, Sample, SampleType, Samples, with_samples};
use ndarray::{Array3, ArrayView3, Axis, s};
use rayon::prelude::*;

use crate::device::Device;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::stream::Stream;

/// A borrowed picture indexed `(y, x, channel)` or volume indexed `(z, y, x)`, on the host or a GPU.
///
/// Any device can work on any view. One that lies on that device in raster order is not copied.
#[derive(Clone)]
pub struct View<'a>(pub(crate) Place<'a>);

#[derive(Clone)]
pub(crate) enum Place<'a> {
    Host(CowSamples<'a>),
    Gpu(OnGpu<'a>),
}

#[derive(Clone, Copy)]
pub(crate) struct OnGpu<'a> {
    /// The samples are ready in this one's stream.
    pub(crate) gpu: &'a Gpu,
    pub(crate) address: u64,
    pub(crate) sample_type: SampleType,
    pub(crate) dim: [usize; 3],
    pub(crate) strides: [isize; 3],
}

impl<'a> OnGpu<'a> {
    pub(crate) fn of<'v>(view: &'v View<'a>) -> Option<&'v Self> {
        if let Place::Gpu(array) = &view.0 { Some(array) } else { None }
    }

    pub(crate) fn raster_strides([_, rows, columns]: [usize; 3]) -> [isize; 3] {
        [rows * columns, columns, 1].map(|stride| stride as isize)
    }

    /// The stride of an axis of one sample means nothing.
    pub(crate) fn is_in_raster_order(&self) -> bool {
        let strides = Self::raster_strides(self.dim);
        (0..3).all(|axis| self.dim[axis] == 1 || self.strides[axis] == strides[axis])
    }
}

impl<'a> View<'a> {
    /// The most frames that share a launch, which has at most 65,535 layers.
    #[doc(hidden)]
    pub const MOST_FRAMES: usize = 4096;

    /// Samples in a GPU's memory, of which the first is at `address`. Strides count samples.
    ///
    /// # Safety
    ///
    /// The address must be a multiple of a sample's size. For as long as the view lives, every
    /// sample must lie in the memory of the stream's GPU, and no work may change one but what the
    /// stream has already queued.
    pub unsafe fn on_gpu(
        stream: &'a Stream,
        address: u64,
        sample_type: SampleType,
        dim: (usize, usize, usize),
        strides: [isize; 3],
    ) -> Self {
        Self(Place::Gpu(OnGpu { gpu: &stream.0, address, sample_type, dim: dim.into(), strides }))
    }

    /// The lengths of the three axes, slowest first.
    pub fn dim(&self) -> Dim {
        match &self.0 {
            Place::Host(samples) => samples.dim(),
            Place::Gpu(array) => array.dim.into(),
        }
    }

    /// The type of its samples.
    pub fn sample_type(&self) -> SampleType {
        match &self.0 {
            Place::Host(samples) => samples.sample_type(),
            Place::Gpu(array) => array.sample_type,
        }
    }

    /// Where it lies.
    pub fn device(&self) -> Device {
        self.gpu().map_or(Device::Cpu, Gpu::device)
    }

    /// The stream in which it is ready, if it lies on a GPU.
    #[doc(hidden)]
    pub fn gpu(&self) -> Option<&Gpu> {
        OnGpu::of(self).map(|array| array.gpu)
    }

    /// Whether both have the same type and shape.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (self.sample_type(), self.dim()) == (other.sample_type(), other.dim())
    }

    /// Neighbours of one type and shape, in groups of at most so many samples, or else alone.
    #[doc(hidden)]
    pub fn groups(frames: &[Self], samples: usize) -> impl Iterator<Item = &[Self]> {
        frames.chunk_by(Self::is_like).flat_map(move |alike| {
            let each = alike[0].bytes() / alike[0].sample_type().size();
            alike.chunks((samples / each.max(1)).clamp(1, Self::MOST_FRAMES))
        })
    }

    /// The samples' size in bytes.
    #[doc(hidden)]
    pub fn bytes(&self) -> usize {
        let (planes, rows, columns) = self.dim();
        planes * rows * columns * self.sample_type().size()
    }

    /// A rectangle of a picture. Panics unless it lies inside.
    #[doc(hidden)]
    pub fn crop(&self, roi: Rect) -> View<'_> {
        self.part([roi.rows(), roi.columns(), 0..self.dim().2])
    }

    /// A range along each axis. Panics unless they lie inside.
    #[doc(hidden)]
    pub fn part(&self, ranges: [Range<usize>; 3]) -> View<'_> {
        match &self.0 {
            Place::Host(samples) => {
                let [a, b, c] = ranges;
                with_samples!(CowSamples: samples, array => array.slice(s![a, b, c]).into())
            }
            Place::Gpu(whole) => {
                assert!((0..3).all(|axis| ranges[axis].end <= whole.dim[axis]));
                let skipped = (0..3).map(|axis| ranges[axis].start as isize * whole.strides[axis]);
                let offset = skipped.sum::<isize>() * whole.sample_type.size() as isize;
                let address = whole.address.wrapping_add_signed(offset as i64);
                View(Place::Gpu(OnGpu { address, dim: ranges.map(|range| range.len()), ..*whole }))
            }
        }
    }

    /// The samples on the host, in raster order.
    #[doc(hidden)]
    pub fn to_host(&self) -> Result<CowSamples<'_>> {
        match &self.0 {
            Place::Host(samples) => {
                Ok(with_samples!(CowSamples: samples, array => in_raster_order(array.view())))
            }
            Place::Gpu(array) => array.gpu.load(self)?.download(),
        }
    }
}

/// Another order is copied on all threads.
fn in_raster_order<T: Sample>(array: ArrayView3<T>) -> CowSamples {
    const SLAB: usize = 16;

    if array.is_standard_layout() {
        return array.into();
    }
    let (mut copy, axis) = (Array3::default(array.dim()), Axis(usize::from(array.dim().0 == 1)));
    let slabs: Vec<_> =
        copy.axis_chunks_iter_mut(axis, SLAB).zip(array.axis_chunks_iter(axis, SLAB)).collect();
    slabs.into_par_iter().for_each(|(mut to, from)| to.assign(&from));
    copy.into()
}

impl<'a> From<&'a Samples> for View<'a> {
    fn from(samples: &'a Samples) -> Self {
        Self(Place::Host(samples.into()))
    }
}

impl<'a, T: Sample> From<ArrayView3<'a, T>> for View<'a> {
    fn from(array: ArrayView3<'a, T>) -> Self {
        Self(Place::Host(array.into()))
    }
}
