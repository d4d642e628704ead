//! The steps of the plateaus' voxels, by one breadth-first search over all plateaus.

use rayon::prelude::*;

use super::flood::{Flood, PLATEAU, Pending, UNKNOWN};
use super::keys::Key;
use gpuvision_regions::lattice::each;

/// The voxels of a frontier that make one task.
const CHUNK: usize = 1024;

pub(super) fn find_steps<K: Key>(flood: &Flood<K>, pending: &[Pending]) {
    let on_plateaus =
        pending.par_iter().filter(|pending| flood.steps.get(pending.voxel) == UNKNOWN);
    let beside_an_exit = on_plateaus.filter_map(|&Pending { voxel, directions }| {
        let steps =
            each(directions).map(|direction| flood.steps.get(flood.neighbour(voxel, direction)));
        flood.steps.set(voxel, steps.min().filter(|&least| least < PLATEAU)? + 2);
        Some(voxel)
    });
    let mut frontier: Vec<u32> = beside_an_exit.collect();
    while !frontier.is_empty() {
        frontier = match frontier.len() {
            ..=CHUNK => expand(flood, &frontier),
            _ => frontier.par_chunks(CHUNK).flat_map_iter(|chunk| expand(flood, chunk)).collect(),
        };
    }
}

/// The unvisited neighbours. Two plateau voxels that touch are equally high, so no key is needed.
fn expand<K: Key>(flood: &Flood<K>, frontier: &[u32]) -> Vec<u32> {
    let mut next = Vec::with_capacity(frontier.len());
    for &voxel in frontier {
        let step = flood.steps.get(voxel) + 2;
        // The minimum, since an even and an odd step reach a voxel in the same round.
        let claims = |&neighbour: &u32| {
            flood.steps.get(neighbour) > step && flood.steps.lower_to(neighbour, step) == UNKNOWN
        };
        next.extend(flood.neighbours(voxel).filter(claims));
    }
    next
}
