//! Merges, drops and renumbers the regions. Tables have an entry for each label and for 0.

use std::cmp::Reverse;
use std::ops::Range;

use super::keys::Key;
use super::passes::{Pass, passes};
use super::roots::{climb_to_roots, look_up};
use gpuvision_regions::Regions;
use gpuvision_regions::cpu::tally;
use gpuvision_regions::lattice::Lattice;

/// Each label's number of voxels, and whether one is on the border.
pub(super) fn census(lattice: Lattice, regions: &Regions<Vec<u32>>) -> Vec<(u32, bool)> {
    let merge = |total: &mut (u32, bool), &(size, on_border): &(u32, bool)| {
        *total = (total.0 + size, total.1 | on_border);
    };
    let add_run = |total: &mut _, _, [x, y, z]: [u32; 3], voxels: Range<usize>| {
        let (size, row) = (voxels.len() as u32, (z * lattice.height + y) as usize);
        merge(total, &(size, x == 0 || x + size == lattice.width || lattice.row_on_border(row)));
    };
    [vec![(0, false)], tally(lattice, regions, &add_run, merge)].concat()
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
