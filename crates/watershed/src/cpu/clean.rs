//! Merges, drops and renumbers the regions. Tables have an entry for each label and for 0.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::keys::Key;
use super::passes::{Pass, passes};
use super::roots::{climb_to_roots, look_up};
use gpuvision_regions::Regions;
use gpuvision_regions::lattice::Lattice;

/// Each label's number of voxels, and whether one is on the border.
pub(super) fn census(lattice: Lattice, regions: &Regions<Vec<u32>>) -> Vec<(u32, bool)> {
    let counts: Vec<(AtomicU32, AtomicBool)> =
        (0..=regions.count).map(|_| Default::default()).collect();
    regions.labels.par_chunks(lattice.width as usize).enumerate().for_each(|(row, labels)| {
        let (on_border, mut end) = (lattice.row_on_border(row), 0);
        for run in labels.chunk_by(u32::eq) {
            end += run.len();
            let (size, touches_border) = &counts[run[0] as usize];
            if run[0] != 0 {
                size.fetch_add(run.len() as u32, Relaxed);
            }
            if on_border || end == run.len() || end == labels.len() {
                touches_border.store(true, Relaxed);
            }
        }
    });
    counts
        .into_iter()
        .map(|(size, touches_border)| (size.into_inner(), touches_border.into_inner()))
        .collect()
}

pub(super) fn merge_small<K: Key>(
    lattice: Lattice,
    keys: &[K],
    regions: &mut Regions<Vec<u32>>,
    min_voxels: u32,
) -> bool {
    let census = census(lattice, regions);
    let mut lowest: Vec<Option<(K, u32)>> = vec![None; census.len()];
    for Pass { height, regions: [a, b] } in passes(lattice, keys, &regions.labels) {
        for (label, other) in [(a, b), (b, a)] {
            let known = &mut lowest[label as usize];
            *known = Some(known.map_or((height, other), |known| known.min((height, other))));
        }
    }

    let across = |label: u32| lowest[label as usize].map(|(_, other)| other);
    let size = |label: u32| census[label as usize].0;
    let follows = |label: u32, other: u32| {
        let is_senior = (size(label), Reverse(label)) > (size(other), Reverse(other));
        size(label) < min_voxels && !(across(other) == Some(label) && is_senior)
    };
    let group = |label| across(label).filter(|&other| follows(label, other)).unwrap_or(label);
    let mut groups: Vec<u32> = (0..=regions.count).map(group).collect();
    let any_followed = groups.iter().enumerate().any(|(label, &group)| label != group as usize);
    climb_to_roots(&mut groups);
    look_up(&mut regions.labels, &groups);
    any_followed
}

pub(super) fn drop_regions(
    lattice: Lattice,
    regions: &mut Regions<Vec<u32>>,
    min_voxels: u32,
    clear_border: bool,
) {
    let new_label = |((size, touches_border), label)| {
        if size < min_voxels || (clear_border && touches_border) { 0 } else { label }
    };
    let new_labels: Vec<u32> =
        census(lattice, regions).into_iter().zip(0..).map(new_label).collect();
    look_up(&mut regions.labels, &new_labels);
}

pub(super) fn renumber(lattice: Lattice, regions: &mut Regions<Vec<u32>>) -> Vec<u32> {
    let census = census(lattice, regions);
    let kept: Vec<u32> =
        (0..=regions.count).filter(|&label| label == 0 || census[label as usize].0 > 0).collect();
    let mut new_labels = vec![0; census.len()];
    kept.iter().zip(0..).for_each(|(&old, new)| new_labels[old as usize] = new);
    if kept.len() < census.len() {
        look_up(&mut regions.labels, &new_labels);
    }
    regions.count = kept.len() as u32 - 1;
    kept
}
