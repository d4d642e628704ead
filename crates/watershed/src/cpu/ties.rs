//! When the pending voxels are linked. Most ties are broken by links that are known already, in any
//! order. The rest wait to be linked by rising rank, since each depends only on lower ones.

use gpuvision_regions::cpu::par_map;
use gpuvision_regions::lattice::each;
use rayon::slice::ParallelSliceMut;

use super::chains::link;
use super::keys::Key;
use super::state::{Flood, LOOKAHEAD, Pending, SHORE};
use super::verdicts::Verdicts;
use crate::steps::verdict_slots;

/// The voxels of one rank that make a task.
const TASK_VOXELS: usize = 256;
/// The voxels that are sorted together: enough rows that most ranks recur, even in a wide picture.
const SORTED_VOXELS: usize = 1 << 18;

/// The rank of some voxels, whatever the width of their keys, and the voxels.
type Run<'a> = ((u64, u32), &'a [Pending]);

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
    // A few lists are sorted at a time, and then only their runs of one rank among the others'.
    let runs = par_map(batches(&mut waiting), |lists| runs_by_rank(flood, lists));
    let mut runs: Vec<Run> = runs.into_iter().flatten().collect();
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

fn batches(mut lists: &mut [Vec<Pending>]) -> impl Iterator<Item = &mut [Vec<Pending>]> {
    std::iter::from_fn(move || {
        let mut voxels = 0;
        let fitting = lists.iter().take_while(|list| {
            voxels += list.len();
            voxels <= SORTED_VOXELS
        });
        let count = fitting.count().max(1);
        lists.split_off_mut(..count)
    })
}

/// Sorts the voxels through the lists, which keep their lengths.
fn runs_by_rank<'a, K: Key>(flood: &Flood<K>, lists: &'a mut [Vec<Pending>]) -> Vec<Run<'a>> {
    let ranked = lists.iter().flatten().map(|&pending| (flood.rank(pending.voxel), pending));
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    lists.iter_mut().flatten().zip(&ranked).for_each(|(slot, &(_, pending))| *slot = pending);

    let (mut runs, mut done) = (Vec::new(), 0);
    for list in &*lists {
        let (first, equals) = (done, ranked[done..][..list.len()].chunk_by(|a, b| a.0 == b.0));
        for run in equals.flat_map(|equals| equals.chunks(TASK_VOXELS)) {
            let (key, step) = run[0].0;
            runs.push(((key.into(), step), &list[done - first..][..run.len()]));
            done += run.len();
        }
    }
    runs
}
