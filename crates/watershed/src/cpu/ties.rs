//! When the pending voxels are linked. Most ties are broken by links that are known already, in any
//! order. The rest wait to be linked by rising rank, since each depends only on lower ones.

use gpuvision_regions::cpu::par_map;
use gpuvision_regions::lattice::each;
use rayon::slice::ParallelSliceMut;

use super::chains::link;
use super::flood::{Flood, LOOKAHEAD, Pending, SHORE};
use super::keys::Key;
use super::verdicts::Verdicts;
use crate::steps::verdict_slots;

/// The voxels of one rank that make a task.
const TASK_VOXELS: usize = 256;

/// Keeps the directions of the neighbours that have the least step, and returns that.
#[inline]
pub(super) fn least_steps<K: Key>(flood: &Flood<K>, pending: &mut Pending) -> u32 {
    let (mut least, mut kept) = (u32::MAX, 0);
    for direction in each(pending.directions) {
        let step = flood.steps.get(flood.neighbour(pending.voxel, direction));
        kept = if step < least { 0 } else { kept } | u32::from(step <= least) << direction;
        least = least.min(step);
    }
    pending.directions = kept;
    least
}

/// Links the tied shore voxels that need not wait, and returns the others. All steps must be known.
pub(super) fn settle_at_once<K: Key>(flood: &Flood<K>, mut tied: Vec<Pending>) -> Vec<Pending> {
    tied.retain_mut(|pending| {
        least_steps(flood, pending);
        !link(flood, None, *pending, SHORE)
    });
    tied
}

pub(super) fn settle_in_order<K: Key>(flood: &Flood<K>, mut waiting: Vec<Vec<Pending>>) {
    let verdicts = Verdicts::new(verdict_slots(waiting.iter().map(Vec::len).sum()));
    // Each list is sorted on its own, in the cache, and only its runs of one rank among the others'.
    let mut runs = par_map(&mut waiting, |list| runs_by_rank(flood, list)).concat();
    runs.par_sort_unstable_by_key(|&(rank, run)| (rank, run[0].voxel));

    let link_all = |runs: &[Run]| {
        let ((_, step), all) = (runs[0].0, runs.iter().flat_map(|&(_, run)| run));
        let mut soon = all.clone().skip(LOOKAHEAD);
        for &pending in all {
            if let Some(soon) = soon.next() {
                flood.prefetch(flood.links, soon.voxel);
            }
            assert!(link(flood, Some(&verdicts), pending, step), "lower voxels have their links");
        }
    };
    for equals in runs.chunk_by(|a, b| a.0 == b.0) {
        match equals.iter().map(|(_, run)| run.len()).sum::<usize>() / TASK_VOXELS {
            ..2 => link_all(equals),
            tasks => drop(par_map(equals.chunks(equals.len().div_ceil(tasks)), link_all)),
        }
    }
}

/// The rank of some voxels, whatever the width of their keys, and the voxels.
type Run<'a> = ((u64, u32), &'a [Pending]);

fn runs_by_rank<'a, K: Key>(flood: &Flood<K>, list: &'a mut [Pending]) -> Vec<Run<'a>> {
    let ranked = list.iter().map(|&pending| (flood.rank(pending.voxel), pending));
    let mut ranked: Vec<_> = ranked.map(|((key, step), it)| ((key.into(), step), it)).collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    list.iter_mut().zip(&ranked).for_each(|(slot, &(_, pending))| *slot = pending);

    let mut rest = &*list;
    let runs = ranked.chunk_by(|a, b| a.0 == b.0).flat_map(|equals| equals.chunks(TASK_VOXELS));
    runs.filter_map(|run| Some((run[0].0, rest.split_off(..run.len())?))).collect()
}
