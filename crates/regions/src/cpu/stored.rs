//! Samples of any type, read a stretch at a time. Only the conversion is compiled for each type.

use std::borrow::Cow;
use std::ops::Range;

use gpuvision_samples::{CowSamples, SampleType, raster_order, with_samples};
use multiversion::multiversion;

use crate::values::{Number, Ordered};

/// Samples in raster order.
pub trait Stored: Sync {
    /// How many there are.
    fn count(&self) -> usize;

    /// What kind they are.
    fn number(&self) -> Number;

    /// Some of them as the nearest `f64`, converted in the buffer if they have another type.
    fn doubles<'a>(&'a self, indices: Range<usize>, buffer: &'a mut Vec<f64>) -> &'a [f64];

    /// Some of them, exactly, as [`Ordered::ordered`] gives them.
    fn ordered<'a>(&self, indices: Range<usize>, buffer: &'a mut Vec<u64>) -> &'a [u64];

    /// One of them, likewise.
    fn ordered_at(&self, index: usize) -> u64;
}

/// Only an array that is not in raster order is copied.
pub fn stored<'a>(samples: &'a CowSamples) -> Box<dyn Stored + 'a> {
    with_samples!(CowSamples: samples, array => Box::new(raster_order(array)))
}

impl<T: Ordered> Stored for Cow<'_, [T]> {
    fn count(&self) -> usize {
        self.len()
    }

    fn number(&self) -> Number {
        Number::of(T::TYPE)
    }

    fn doubles<'a>(&'a self, indices: Range<usize>, buffer: &'a mut Vec<f64>) -> &'a [f64] {
        match T::TYPE {
            SampleType::F64 => bytemuck::cast_slice(&self[indices]),
            _ => convert(&self[indices], buffer, T::to_f64),
        }
    }

    fn ordered<'a>(&self, indices: Range<usize>, buffer: &'a mut Vec<u64>) -> &'a [u64] {
        convert(&self[indices], buffer, T::ordered)
    }

    fn ordered_at(&self, index: usize) -> u64 {
        self[index].ordered()
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn convert<'a, T: Copy, U: Copy + Default>(
    samples: &[T],
    buffer: &'a mut Vec<U>,
    cast: impl Fn(T) -> U,
) -> &'a [U] {
    buffer.resize(samples.len(), U::default());
    for (converted, &sample) in buffer.iter_mut().zip(samples) {
        *converted = cast(sample);
    }
    buffer
}
