//! Links the pending voxels by rising (key, step), since each depends only on lower ones.

use rayon::prelude::*;

use super::flood::{Flood, MARKER, PLATEAU, Pending, SHORE};
use super::keys::Key;
use super::verdicts::Verdicts;
use crate::steps::verdict_slots;
use gpuvision_regions::lattice::each;

/// Fewer voxels with the same key and step are not worth sharing out.
const LEAST_SHARED: usize = 512;

/// A comparison that follows no more links than this is not worth remembering.
const FEW_LINKS: u32 = 2;

pub(super) fn break_ties<K: Key>(flood: &Flood<K>, pending: Vec<Pending>) {
    // The candidates need no links, so they are found while the voxels are still in raster order.
    let ranked = pending
        .into_par_iter()
        .map(|pending| (rank(flood, pending.voxel), candidates(flood, pending)));
    let mut ranked: Vec<_> = ranked.collect();
    ranked.par_sort_unstable_by_key(|&(rank, pending)| (rank, pending.voxel));

    let verdicts = Verdicts::new(verdict_slots(ranked.len()));
    for equals in ranked.chunk_by(|a, b| a.0 == b.0) {
        let link = |&((_, step), pending): &((K, u32), Pending)| {
            flood.links.set(pending.voxel, link(flood, &verdicts, pending, step))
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

fn link<K: Key>(
    flood: &Flood<K>,
    verdicts: &Verdicts,
    Pending { voxel, directions }: Pending,
    step: u32,
) -> u32 {
    let inherits = step >= PLATEAU + 2;
    let candidates = || each(directions).map(|direction| flood.neighbour(voxel, direction));
    let offers = || {
        candidates().map(|candidate| if inherits { flood.links.get(candidate) } else { candidate })
    };

    // On an even slope the winner is known to beat each of the others at once, and they are not
    // known to beat each other. So a first round finds it without following any chain far.
    let mut best = offers().next().expect("a marker reaches every voxel");
    for verdicts in [None, Some(verdicts)] {
        let mut undecided = false;
        for offer in offers() {
            match is_later(flood, verdicts, best, offer) {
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
/// Chains that cross a plateau in the same number of steps differ only after it. With no `verdicts`
/// to help, it gives up where two chains go on in step down a slope.
#[inline]
fn is_later<K: Key>(flood: &Flood<K>, verdicts: Option<&Verdicts>, a: u32, b: u32) -> Option<bool> {
    let parents = |(a, b)| (flood.links.get(a), flood.links.get(b));
    let (mut pair, mut children, mut links) = ((a, b), None, 0);
    let is_later = loop {
        let (a, b) = pair;
        if a == b {
            break false;
        }
        let (rank_a, rank_b) = (rank(flood, a), rank(flood, b));
        if rank_a != rank_b || rank_a.1 == MARKER {
            break (rank_a, a) > (rank_b, b);
        }
        // A voxel's parent is the earliest of its neighbours, so this comparison may have been made
        // already.
        match children {
            Some((child_a, _)) if flood.lattice.are_neighbours(child_a, b) => break false,
            Some((_, child_b)) if flood.lattice.are_neighbours(child_b, a) => break true,
            Some(_) if verdicts.is_none() => return None,
            _ => children = (rank_a.1 == SHORE).then_some(pair),
        }
        if let Some(known) = verdicts.and_then(|verdicts| verdicts.is_later(a, b)) {
            break known;
        }
        (pair, links) = (parents(pair), links + 1);
    };
    if let Some(verdicts) = verdicts.filter(|_| links > FEW_LINKS) {
        let followed = std::iter::successors(Some((a, b)), |&pair| Some(parents(pair)));
        followed.take(links as usize).for_each(|(a, b)| verdicts.remember(a, b, is_later));
    }
    Some(is_later)
}
