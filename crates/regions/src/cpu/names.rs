//! Numbers given labels without gaps.

use gpuvision_samples::{CowSamples, Sample, raster_order, with_samples};
use rayon::slice::ParallelSliceMut;

use super::tasks::par_map;
use crate::{Numbered, Regions};

const CHUNK: usize = 1 << 18;
/// A chunk meets the same few labels again and again, and remembers about this many.
const REMEMBERED: usize = 1 << 12;

/// Each sample's rank among the labels that occur.
pub fn number(samples: &CowSamples) -> Numbered<Vec<u32>> {
    let (planes, rows, columns) = samples.dim();
    let mut labels = vec![0; planes * rows * columns];
    let invalid = with_samples!(CowSamples: samples, array => {
        let stored = raster_order(array);
        first_invalid(&mut labels, &|first, labels| convert(&stored[first..], labels))
    });
    invalid.map_or_else(|| number_labels(labels), Numbered::Invalid)
}

/// Fills a chunk of labels from the voxel at which it starts, and finds the first that is none.
type Convert<'a> = &'a (dyn Fn(usize, &mut [u32]) -> Option<usize> + Sync);

fn first_invalid(labels: &mut [u32], convert: Convert) -> Option<u32> {
    let invalid = par_map(labels.chunks_mut(CHUNK).enumerate(), |(index, labels)| {
        convert(index * CHUNK, labels).map(|within| (index * CHUNK + within) as u32)
    });
    invalid.into_iter().flatten().next()
}

fn convert<T: Sample>(stored: &[T], labels: &mut [u32]) -> Option<usize> {
    let cast = |sample: T| sample.to_integer().map_or(sample.to_f64() as u32, |whole| whole as u32);
    let is_kept = |sample: T| f64::from(cast(sample)) == sample.to_f64();
    let stored = &stored[..labels.len()];
    labels.iter_mut().zip(stored).for_each(|(label, &sample)| *label = cast(sample));
    // Without an early exit, this vectorises.
    let are_labels = stored.iter().fold(true, |all, &sample| all & is_kept(sample));
    if are_labels { None } else { stored.iter().position(|&sample| !is_kept(sample)) }
}

fn number_labels(mut labels: Vec<u32>) -> Numbered<Vec<u32>> {
    let in_chunk = |chunk: &[u32]| {
        let mut seen = [0; REMEMBERED];
        let is_new = |&label: &u32| {
            std::mem::replace(&mut seen[label as usize % REMEMBERED], label) != label
        };
        chunk.iter().copied().filter(is_new).collect::<Vec<_>>()
    };
    let mut names = par_map(labels.chunks(CHUNK), in_chunk).concat();
    names.push(0);
    names.par_sort_unstable();
    names.dedup();

    let count = names.len() as u32 - 1;
    if names[count as usize] != count {
        par_map(labels.chunks_mut(CHUNK), |chunk| {
            let mut known = [(0, 0); REMEMBERED];
            for label in chunk {
                let (name, number) = &mut known[*label as usize % REMEMBERED];
                if name != label {
                    (*name, *number) = (*label, names.partition_point(|name| name < label) as u32);
                }
                *label = *number;
            }
        });
    }
    Numbered::Labels(Regions { labels, count }, names)
}
