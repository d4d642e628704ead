//! A way down from each voxel, in the order of (key, index), which has no plateaus.
//!
//! Rising water joins two lakes only at a saddle: a voxel whose lower neighbours fall into several
//! pieces around it. So few of the voxels between two basins need be looked at.

use std::ops::Range;

use gpuvision_regions::cpu::par_map;
use gpuvision_regions::lattice::EARLIER;
use gpuvision_regions::{Connectivity, Lattice};
use multiversion::multiversion;

use super::keys::Key;
use super::rows::mark_directions;

/// This many steps cross the lower side of nearly every voxel on a slope.
const STEPS_ACROSS: usize = 3;

/// What one task has found, in raster order.
pub(super) struct Landmarks {
    pub(super) voxels: Range<u32>,
    /// The foreground with no lower neighbour.
    pub(super) floors: Vec<u32>,
    /// A saddle, and a neighbour in one of the pieces that it does not descend into.
    pub(super) saddles: Vec<[u32; 2]>,
}

/// Each voxel's first lower neighbour, or the voxel itself on a floor and in the background.
pub(super) fn descend<K: Key>(lattice: Lattice, keys: &[K]) -> (Vec<u32>, Vec<Landmarks>) {
    let (offsets, mut parents) = (lattice.offsets(), vec![0; keys.len()]);
    let (cube, width) = (lattice.with(Connectivity::Corners), lattice.width);
    let landmarks =
        par_map(lattice.task_rows().zip(lattice.tasks(&mut parents)), |(rows, task)| {
            let voxels = rows.start as u32 * width..rows.end as u32 * width;
            let mut found = Landmarks { voxels, floors: Vec::new(), saddles: Vec::new() };
            let [mut lower, mut apart] = [(); 2].map(|()| vec![0; width as usize]);
            for (row, parents) in task {
                lower.fill(0);
                mark_directions(cube, keys, row, EARLIER, |own, other| other <= own, &mut lower);
                mark_directions(cube, keys, row, !EARLIER, |own, other| other < own, &mut lower);
                let neighbours = lattice.row_directions(row);
                find_apart(lattice, neighbours, &lower, &mut apart);

                let around = keys[lattice.row(row)].iter().zip(lower.iter().zip(&apart));
                for ((voxel, parent), (&key, (&lower, &apart))) in
                    (row as u32 * width..).zip(parents).zip(around)
                {
                    let first =
                        |ways: u32| voxel.wrapping_add(offsets[ways.trailing_zeros() as usize]);
                    let mut ways = lower & neighbours;
                    if key == K::BACKGROUND || ways == 0 {
                        *parent = voxel;
                        found.floors.extend((key != K::BACKGROUND).then_some(voxel));
                        continue;
                    }
                    *parent = first(ways);
                    while apart != 0 && ways != 0 {
                        ways &= !piece(lattice, lowest_only(ways), lower);
                        found.saddles.extend((ways != 0).then(|| [voxel, first(ways)]));
                    }
                }
            }
            found
        });
    (parents, landmarks)
}

/// For each voxel, the lower neighbours that a few steps through lower places do not join to its first.
#[multiversion(targets("x86_64+avx2"))]
fn find_apart(lattice: Lattice, neighbours: u32, lower: &[u32], apart: &mut [u32]) {
    for (apart, &lower) in apart.iter_mut().zip(lower) {
        let mut joined = lowest_only(lower & neighbours);
        for _ in 0..STEPS_ACROSS {
            joined = lattice.grown(joined) & lower;
        }
        *apart = lower & neighbours & !joined;
    }
}

/// The places around a voxel that are joined to some through `lower` ones.
fn piece(lattice: Lattice, mut places: u32, lower: u32) -> u32 {
    loop {
        let grown = lattice.grown(places) & lower;
        if std::mem::replace(&mut places, grown) == grown {
            return grown;
        }
    }
}

#[inline]
fn lowest_only(mask: u32) -> u32 {
    mask & mask.wrapping_neg()
}
