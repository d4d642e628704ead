//! One breadth-first search over all plateaus gives their voxels' steps, and most of their links.

use gpuvision_regions::Lattice;
use gpuvision_regions::cpu::par_map;
use gpuvision_regions::lattice::each;

use super::chains::link;
use super::keys::Key;
use super::rows::mark_directions;
use super::state::{Flood, LOOKAHEAD, MIDDLES, PLATEAU, Pending, UNKNOWN};
use super::ties::least_steps;

/// The voxels of a frontier that make one task.
const TASK_VOXELS: usize = 512;

/// The plateau voxels beside an exit, which is a shore or a marker of their own level.
pub(super) fn find_edges<K: Key>(lattice: Lattice, keys: &[K], steps: &[u32]) -> Vec<Vec<Pending>> {
    par_map(lattice.task_rows(), |rows| {
        let [mut level, mut exits] = [(); 2].map(|()| vec![0; lattice.width as usize]);
        let mut edges = Vec::new();
        for row in rows.filter(|&row| steps[lattice.row(row)].contains(&UNKNOWN)) {
            level.fill(0);
            exits.fill(0);
            mark_directions(lattice, keys, row, !0, |own, other| own == other, &mut level);
            let is_exit = |own, other| (own == UNKNOWN) & (other != UNKNOWN);
            mark_directions(lattice, steps, row, !0, is_exit, &mut exits);
            for (voxel, (level, exits)) in lattice.row(row).zip(level.iter().zip(&exits)) {
                if level & exits != 0 {
                    edges.push(Pending { voxel: voxel as u32, directions: level & exits });
                }
            }
        }
        edges
    })
}

/// Gives every step. Returns the voxels whose links must wait for lower ones.
pub(super) fn cross<K: Key>(flood: &Flood<K>, edges: Vec<Vec<Pending>>) -> Vec<Vec<Pending>> {
    // Even steps lead to markers and odd ones to shores, so there are two frontiers.
    let (mut frontiers, mut waiting) = ([Vec::new(), Vec::new()], Vec::new());
    for (reached, unlinked) in par_map(edges, |edges| start(flood, edges)) {
        frontiers.iter_mut().zip(reached).for_each(|(frontier, reached)| frontier.extend(reached));
        waiting.push(unlinked);
    }
    let mut step = PLATEAU;
    while frontiers.iter().any(|frontier| !frontier.is_empty()) {
        let frontier = &mut frontiers[step as usize % 2];
        let advanced = par_map(frontier.chunks(TASK_VOXELS), |part| advance(flood, part, step));
        frontier.clear();
        for (reached, unlinked) in advanced {
            frontier.extend(reached);
            waiting.extend((!unlinked.is_empty()).then_some(unlinked));
        }
        step += 1;
    }
    waiting
}

/// Gives the edges their steps and links. Returns them by parity, and those that have no link.
fn start<K: Key>(flood: &Flood<K>, mut edges: Vec<Pending>) -> ([Vec<u32>; 2], Vec<Pending>) {
    let mut reached = [Vec::new(), Vec::new()];
    edges.retain_mut(|edge| {
        let least = least_steps(flood, edge);
        flood.steps.set(edge.voxel, least + 2);
        reached[least as usize].push(edge.voxel);
        !link(flood, None, *edge, least + 2)
    });
    (reached, edges)
}

/// Links voxels of one step to those of the last. Returns those of the next, and the unlinked ones.
/// Two plateau voxels that touch are equally high, so no key is needed.
fn advance<K: Key>(flood: &Flood<K>, frontier: &[u32], step: u32) -> (Vec<u32>, Vec<Pending>) {
    let (mut reached, mut unlinked) = (Vec::with_capacity(2 * frontier.len()), Vec::new());
    for (index, &voxel) in frontier.iter().enumerate() {
        if let Some(&soon) = frontier.get(index + LOOKAHEAD) {
            flood.prefetch(flood.steps, soon);
            flood.links.prefetch(soon);
        }
        let [behind, ahead] = directions_of(flood, voxel, [step - 2, UNKNOWN]);
        let pending = Pending { voxel, directions: behind };
        if step >= PLATEAU + 2 && !link(flood, None, pending, step) {
            unlinked.push(pending);
        }
        // Two threads seldom both reach a voxel, and then both only do its work.
        for next in each(ahead).map(|direction| flood.neighbour(voxel, direction)) {
            flood.steps.set(next, step + 2);
            reached.push(next);
        }
    }
    (reached, unlinked)
}

/// The directions in which a voxel's neighbours have each of two steps.
#[inline]
fn directions_of<K: Key>(flood: &Flood<K>, voxel: u32, steps: [u32; 2]) -> [u32; 2] {
    let directions = flood.lattice.directions(voxel);
    let note =
        |found: [u32; 2], step: u32| [0, 1].map(|i| 2 * found[i] + u32::from(step == steps[i]));
    let found =
        MIDDLES.iter().rev().fold([0; 2], |found, &middle| match directions >> (middle - 1) & 7 {
            0 => found.map(|found| found << 3),
            _ => flood
                .steps
                .three_from(flood.neighbour(voxel, middle - 1))
                .into_iter()
                .rev()
                .fold(found, note),
        });
    found.map(|found| found & directions)
}
