//! Numbers the given markers without gaps.

use std::collections::BTreeSet;

use gpuvision_samples::Sample;
use rayon::prelude::*;

use crate::steps::{Markers, Regions};

const CHUNK: usize = 1 << 16;

pub(super) fn number<T: Sample>(stored: &[T]) -> Markers<Vec<u32>> {
    let as_label = |sample: &T| sample.to_f64() as u32;
    match stored.par_iter().position_first(|it| f64::from(as_label(it)) != it.to_f64()) {
        Some(voxel) => Markers::Invalid(voxel as u32),
        None => number_labels(stored.par_iter().map(as_label).collect()),
    }
}

fn number_labels(mut labels: Vec<u32>) -> Markers<Vec<u32>> {
    let in_chunk =
        |chunk: &[u32]| chunk.chunk_by(u32::eq).map(|run| run[0]).collect::<BTreeSet<_>>();
    let mut names: Vec<u32> = labels.par_chunks(CHUNK).flat_map_iter(in_chunk).chain([0]).collect();
    names.par_sort_unstable();
    names.dedup();

    let number = |label: &mut u32| *label = names.partition_point(|name| name < label) as u32;
    labels.par_iter_mut().filter(|label| **label != 0).for_each(number);
    Markers::Numbered { markers: Regions { labels, count: names.len() as u32 - 1 }, names }
}
