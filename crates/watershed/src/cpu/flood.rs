//! The flood, which docs/watershed.md defines: one pass links most voxels to their parents, the
//! search of the plateaus and the ties link the rest, and then each takes the label at its root.

use std::hint::select_unpredictable;

use gpuvision_regions::Lattice;
use gpuvision_regions::cpu::par_map;

use super::keys::Key;
use super::roots::{Shared, climb_to_roots, look_up};
use super::rows::Lowest;
use super::{plateaus, ties};

/// A voxel's step is 0 on a marker or the background, 1 beside a lower voxel, and on a plateau 2
/// more than its neighbours' least.
pub(super) const MARKER: u32 = 0;
pub(super) const SHORE: u32 = 1;
pub(super) const PLATEAU: u32 = 2;
/// A step or a link that has not been found yet.
pub(super) const UNKNOWN: u32 = u32::MAX;

/// The middle direction of each row around a voxel.
pub(super) const MIDDLES: [u32; 9] = [1, 4, 7, 10, 13, 16, 19, 22, 25];
/// Voxels of one step are scattered through memory, so they are fetched this far ahead.
pub(super) const LOOKAHEAD: usize = 6;

pub(super) struct Flood<'a, K> {
    pub(super) lattice: Lattice,
    offsets: [u32; 27],
    keys: &'a [K],
    pub(super) steps: Shared<'a>,
    /// A marker itself; a shore voxel's parent; for a plateau voxel, the shore or marker voxel in
    /// which its chain of parents leaves the plateau.
    pub(super) links: Shared<'a>,
}

impl<K: Key> Flood<'_, K> {
    #[inline]
    pub(super) fn key(&self, voxel: u32) -> K {
        self.keys[voxel as usize]
    }

    /// Water reaches the voxels in the order of their ranks.
    #[inline]
    pub(super) fn rank(&self, voxel: u32) -> (K, u32) {
        (self.key(voxel), self.steps.get(voxel))
    }

    #[inline]
    pub(super) fn neighbour(&self, voxel: u32, direction: u32) -> u32 {
        voxel.wrapping_add(self.offsets[direction as usize])
    }

    /// Starts to fetch the rows around a voxel.
    #[inline]
    pub(super) fn prefetch(&self, array: Shared, voxel: u32) {
        MIDDLES.iter().for_each(|&middle| array.prefetch(self.neighbour(voxel, middle)));
    }
}

/// A voxel with no link yet, and the directions in which its parent may lie.
#[derive(Clone, Copy, Default)]
pub(super) struct Pending {
    pub(super) voxel: u32,
    pub(super) directions: u32,
}

pub(super) fn flood<K: Key>(lattice: Lattice, keys: &[K], mut markers: Vec<u32>) -> Vec<u32> {
    let (mut steps, mut links) = (vec![0; keys.len()], vec![0; keys.len()]);
    let tied = survey(lattice, keys, [&mut markers, &mut steps, &mut links]);
    let edges = plateaus::find_edges(lattice, keys, &steps);
    let flood = Flood {
        lattice,
        offsets: lattice.offsets(),
        keys,
        steps: Shared::new(&mut steps),
        links: Shared::new(&mut links),
    };
    let mut waiting = plateaus::cross(&flood, edges);
    waiting.extend(par_map(tied, |tied| ties::settle_at_once(&flood, tied)));
    ties::settle_in_order(&flood, waiting);
    drop(steps);
    climb_to_roots(&mut links);
    look_up(&mut links, &markers);
    links
}

/// Clears the markers in the background, gives the steps of all voxels but the plateaus', and links
/// those that have one lowest neighbour below them. Returns those that have several.
fn survey<K: Key>(lattice: Lattice, keys: &[K], arrays: [&mut [u32]; 3]) -> Vec<Vec<Pending>> {
    let (offsets, width) = (lattice.offsets(), lattice.width as usize);
    let [markers, steps, links] = arrays.map(|array| lattice.tasks(array));
    par_map(markers.zip(steps).zip(links), |((markers, steps), links)| {
        let (mut lowest, mut tied) = (Lowest::default(), Vec::new());
        let mut in_row = vec![Pending::default(); width];
        for (((row, markers), (_, steps)), (_, links)) in markers.zip(steps).zip(links) {
            let (own, mut count) = (&keys[lattice.row(row)], 0);
            for (x, (lowest, directions)) in lowest.around(lattice, keys, row).enumerate() {
                let (voxel, key) = ((row * width + x) as u32, own[x]);
                if key == K::BACKGROUND || markers[x] != 0 {
                    markers[x] = if key == K::BACKGROUND { 0 } else { markers[x] };
                    (steps[x], links[x]) = (MARKER, voxel);
                    continue;
                }
                // Plateaus and ties come and go too often along a row for a branch.
                let (is_shore, is_tied) =
                    (lowest < key, directions & directions.wrapping_sub(1) != 0);
                let first = (directions | 1 << 26).trailing_zeros();
                let parent = voxel.wrapping_add(offsets[first as usize]);
                steps[x] = select_unpredictable(is_shore, SHORE, UNKNOWN);
                links[x] = select_unpredictable(is_shore & !is_tied, parent, UNKNOWN);
                in_row[count] = Pending { voxel, directions };
                count += usize::from(is_shore & is_tied);
            }
            tied.extend(&in_row[..count]);
        }
        tied
    })
}
