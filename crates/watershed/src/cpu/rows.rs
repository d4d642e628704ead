//! The neighbours of a row of voxels, a direction at a time.

use gpuvision_regions::Lattice;
use multiversion::multiversion;

use super::keys::Key;

/// For each voxel of a row, its neighbours' lowest key and the directions that have it.
#[derive(Default)]
pub(super) struct Lowest<K> {
    keys: Vec<K>,
    directions: Vec<u32>,
}

impl<K: Key> Lowest<K> {
    /// The directions mean nothing where the key is the background's.
    pub(super) fn around(
        &mut self,
        lattice: Lattice,
        keys: &[K],
        row: usize,
    ) -> impl Iterator<Item = (K, u32)> {
        self.keys.clear();
        self.keys.resize(lattice.width as usize, K::BACKGROUND);
        self.directions.resize(lattice.width as usize, 0);
        for (bit, columns, neighbours) in lattice.shifted_rows(row, !0) {
            lower(
                &mut self.keys[columns.clone()],
                &mut self.directions[columns],
                &keys[neighbours],
                bit,
            );
        }
        self.keys.iter().copied().zip(self.directions.iter().copied())
    }
}

/// For each voxel of a row, sets those of these directions in which `holds(own, neighbour)`.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn mark_directions<T: Copy>(
    lattice: Lattice,
    values: &[T],
    row: usize,
    directions: u32,
    holds: impl Fn(T, T) -> bool,
    marks: &mut [u32],
) {
    let own = &values[lattice.row(row)];
    for (bit, columns, neighbours) in lattice.shifted_rows(row, directions) {
        let pairs = own[columns.clone()].iter().zip(&values[neighbours]);
        for (marks, (&own, &other)) in marks[columns].iter_mut().zip(pairs) {
            *marks |= if holds(own, other) { bit } else { 0 };
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn lower<K: Key>(lowest: &mut [K], directions: &mut [u32], keys: &[K], bit: u32) {
    for ((lowest, directions), &key) in lowest.iter_mut().zip(directions).zip(keys) {
        let kept = if key < *lowest { 0 } else { *directions };
        *directions = kept | if key <= *lowest { bit } else { 0 };
        *lowest = key.min(*lowest);
    }
}
