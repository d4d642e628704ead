//! The flood, which docs/watershed.md defines: one pass links most voxels to their parents, the
//! rest wait for the plateaus' steps and the ties, and then each takes the label at its root.

use rayon::prelude::*;

use super::keys::Key;
use super::roots::{Shared, climb_to_roots, look_up};
use super::rows::Lowest;
use super::{plateaus, ties};
use gpuvision_regions::lattice::{Lattice, each};

/// A voxel's step is 0 on a marker or the background, 1 beside a lower voxel, and on a plateau 2
/// more than its neighbours' least.
pub(super) const MARKER: u32 = 0;
pub(super) const SHORE: u32 = 1;
pub(super) const PLATEAU: u32 = 2;
pub(super) const UNKNOWN: u32 = u32::MAX;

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

    #[inline]
    pub(super) fn neighbours(&self, voxel: u32) -> impl Iterator<Item = u32> {
        each(self.lattice.directions(voxel)).map(move |direction| self.neighbour(voxel, direction))
    }

    #[inline]
    pub(super) fn neighbour(&self, voxel: u32, direction: u32) -> u32 {
        voxel.wrapping_add(self.offsets[direction as usize])
    }

    /// Links each voxel that has one lowest neighbour below it. Returns the others in raster order.
    fn survey(&self, markers: &[u32]) -> Vec<Pending> {
        let lattice = self.lattice;
        let rows = (0..lattice.rows()).into_par_iter().with_min_len(lattice.task_rows());
        let surveyed =
            rows.fold(<(Lowest<K>, Vec<Pending>)>::default, |(mut lowest, mut pending), row| {
                for (index, (lowest, directions)) in
                    lattice.row(row).zip(lowest.around(lattice, self.keys, row))
                {
                    let (voxel, key) = (index as u32, self.keys[index]);
                    if key == K::BACKGROUND || markers[index] != 0 {
                        self.steps.set(voxel, MARKER);
                        self.links.set(voxel, voxel);
                    } else if lowest < key && directions.is_power_of_two() {
                        self.steps.set(voxel, SHORE);
                        self.links.set(voxel, self.neighbour(voxel, directions.trailing_zeros()));
                    } else {
                        self.steps.set(voxel, if lowest < key { SHORE } else { UNKNOWN });
                        pending.push(Pending { voxel, directions });
                    }
                }
                (lowest, pending)
            });
        surveyed.flat_map_iter(|(_, pending)| pending).collect()
    }
}

/// A voxel on a plateau or with several lowest neighbours, and the directions of those.
#[derive(Clone, Copy)]
pub(super) struct Pending {
    pub(super) voxel: u32,
    pub(super) directions: u32,
}

pub(super) fn flood<K: Key>(lattice: Lattice, keys: &[K], mut markers: Vec<u32>) -> Vec<u32> {
    markers
        .par_iter_mut()
        .zip(keys)
        .filter(|(_, key)| **key == K::BACKGROUND)
        .for_each(|(marker, _)| *marker = 0);
    let (mut steps, mut links) = (vec![0; keys.len()], vec![0; keys.len()]);
    let flood = Flood {
        lattice,
        offsets: lattice.offsets(),
        keys,
        steps: Shared::new(&mut steps),
        links: Shared::new(&mut links),
    };
    let pending = flood.survey(&markers);
    plateaus::find_steps(&flood, &pending);
    ties::break_ties(&flood, pending);
    climb_to_roots(&mut links);
    look_up(&mut links, &markers);
    links
}
