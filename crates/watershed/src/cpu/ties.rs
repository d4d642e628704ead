//! Links the pending voxels by rising (key, step), since each depends only on lower ones.

use rayon::prelude::*;

use super::flood::{Flood, MARKER, PLATEAU, Pending, SHORE};
use super::keys::Key;
use crate::lattice::each;

/// Fewer voxels with the same key and step are not worth sharing out.
const LEAST_SHARED: usize = 512;

pub(super) fn break_ties<K: Key>(flood: &Flood<K>, pending: Vec<Pending>) {
    // The candidates need no links, so they are found while the voxels are still in raster order.
    let ranked = pending
        .into_par_iter()
        .map(|pending| (rank(flood, pending.voxel), candidates(flood, pending)));
    let mut ranked: Vec<_> = ranked.collect();
    ranked.par_sort_unstable_by_key(|&(rank, pending)| (rank, pending.voxel));

    for equals in ranked.chunk_by(|a, b| a.0 == b.0) {
        let link = |&((_, step), pending): &((K, u32), Pending)| {
            flood.links.set(pending.voxel, link(flood, pending, step))
        };
        if equals.len() < LEAST_SHARED {
            equals.iter().for_each(link);
        } else {
            equals.par_iter().with_min_len(LEAST_SHARED / 2).for_each(link);
        }
    }
}

#[inline]
fn rank<K: Key>(flood: &Flood<K>, voxel: u32) -> (K, u32) {
    (flood.key(voxel), flood.steps.get(voxel))
}

/// Keeps the directions of the lowest neighbours that have the least step.
fn candidates<K: Key>(flood: &Flood<K>, Pending { voxel, directions }: Pending) -> Pending {
    let (mut least, mut kept) = (u32::MAX, 0);
    for direction in each(directions) {
        let step = flood.steps.get(flood.neighbour(voxel, direction));
        kept = if step < least { 0 } else { kept } | u32::from(step <= least) << direction;
        least = least.min(step);
    }
    Pending { voxel, directions: kept }
}

fn link<K: Key>(flood: &Flood<K>, Pending { voxel, directions }: Pending, step: u32) -> u32 {
    let inherits = step >= PLATEAU + 2;
    let candidates = || each(directions).map(|direction| flood.neighbour(voxel, direction));
    let offers = || {
        candidates().map(|candidate| if inherits { flood.links.get(candidate) } else { candidate })
    };

    // On an even slope the winner is known to beat each of the others at once, and they are not
    // known to beat each other. So a first round finds it without following any chain far.
    let mut best = offers().next().expect("a marker reaches every voxel");
    for to_the_end in [false, true] {
        let mut undecided = false;
        for offer in offers() {
            match is_later(flood, best, offer, to_the_end) {
                Some(true) => best = offer,
                Some(false) => {}
                None => undecided = true,
            }
        }
        if !undecided {
            break;
        }
    }
    best
}

/// Whether the flood reaches `a` after `b`; either answer will do if their chains tie and merge.
/// Chains that cross a plateau in the same number of steps differ only after it. Unless
/// `to_the_end`, it gives up where two chains go on in step down a slope.
#[inline]
fn is_later<K: Key>(flood: &Flood<K>, mut a: u32, mut b: u32, to_the_end: bool) -> Option<bool> {
    let mut children = None;
    while a != b {
        let (rank_a, rank_b) = (rank(flood, a), rank(flood, b));
        if rank_a != rank_b || rank_a.1 == MARKER {
            return Some((rank_a, a) > (rank_b, b));
        }
        // A voxel's parent is the earliest of its neighbours, so this comparison may have been made
        // already.
        match children {
            Some((child_a, _)) if flood.lattice.are_neighbours(child_a, b) => return Some(false),
            Some((_, child_b)) if flood.lattice.are_neighbours(child_b, a) => return Some(true),
            Some(_) if !to_the_end => return None,
            _ => children = (rank_a.1 == SHORE).then_some((a, b)),
        }
        (a, b) = (flood.links.get(a), flood.links.get(b));
    }
    Some(false)
}
