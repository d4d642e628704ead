//! The foreground, a byte a voxel, and the statistics that choose its threshold.

use gpuvision_samples::Sample;
use rayon::prelude::*;

use crate::otsu::Bins;
use gpuvision_regions::cpu::Components;
use gpuvision_regions::lattice::Lattice;
use gpuvision_regions::values::{Ordered, Scale};

/// Large, since each has a histogram of its own.
const CHUNK: usize = 1 << 20;

pub(super) fn mask<T: Sample>(stored: &[T]) -> Vec<u8> {
    stored.par_iter().map(|sample| (sample.to_f64().abs() > 0.0).into()).collect()
}

/// The finite samples in the foreground, in chunks.
fn finite<T: Sample>(
    stored: &[T],
    foreground: Option<&[u8]>,
) -> impl ParallelIterator<Item = impl Iterator<Item = T>> {
    stored.par_chunks(CHUNK).enumerate().map(move |(chunk, samples)| {
        let counts = move |voxel: usize, sample: T| {
            foreground.is_none_or(|inside| inside[voxel] != 0) && sample.to_f64().is_finite()
        };
        (chunk * CHUNK..)
            .zip(samples)
            .filter_map(move |(voxel, &sample)| counts(voxel, sample).then_some(sample))
    })
}

pub(super) fn extent<T: Ordered>(stored: &[T], foreground: Option<&[u8]>) -> Option<[u64; 2]> {
    let span = |a: [u64; 2], b: [u64; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    finite(stored, foreground)
        .filter_map(|chunk| chunk.map(|sample| [sample.ordered(); 2]).reduce(span))
        .reduce_with(span)
}

pub(super) fn histogram<T: Sample>(stored: &[T], foreground: &[u8], bins: Bins) -> Vec<u32> {
    let empty = || vec![0; bins.count as usize];
    let counted = finite(stored, Some(foreground)).map(|chunk| {
        let mut histogram = empty();
        chunk.for_each(|sample| histogram[bins.of(sample.to_f64())] += 1);
        histogram
    });
    counted.reduce(empty, |a, b| a.iter().zip(b).map(|(a, b)| a + b).collect())
}

pub(super) fn threshold<T: Sample>(
    stored: &[T],
    scale: Scale,
    threshold: f64,
    dark: bool,
    foreground: &mut [u8],
) {
    foreground.par_iter_mut().zip(stored).for_each(|(inside, &sample)| {
        *inside &= u8::from(if dark {
            scale.of(sample) <= threshold
        } else {
            scale.of(sample) > threshold
        });
    });
}

/// A hole is a piece of the background that does not leak through the volume's faces or a drain.
pub(super) fn fill_holes(lattice: Lattice, foreground: &mut [u8], drains: Option<&[u8]>) {
    let leaks = |row, [start, end]: [u32; 2]| {
        let has_drain =
            |drains: &[u8]| drains[lattice.row(row)][start as usize..end as usize].contains(&1);
        start == 0
            || end == lattice.width
            || lattice.row_on_border(row)
            || drains.is_some_and(has_drain)
    };
    let mut background = Components::of(lattice, foreground, |&inside| inside == 0);
    background.retain_sealed(leaks);
    background.paint(foreground, lattice.width as usize, |_| 1);
}
