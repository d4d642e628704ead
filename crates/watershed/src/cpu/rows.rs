//! A row of voxels and its neighbours, a direction at a time.

use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;

use super::keys::Key;
use crate::lattice::{Lattice, each, step};

/// Enough voxels for a task to outweigh its scheduling.
const TASK_VOXELS: usize = 1 << 15;

impl Lattice {
    /// The rows that make one task.
    pub(super) fn task_rows(&self) -> usize {
        TASK_VOXELS.div_ceil(self.width as usize)
    }

    /// The indices of a row's voxels.
    pub(super) fn row(&self, row: usize) -> Range<usize> {
        row * self.width as usize..(row + 1) * self.width as usize
    }

    /// An array of voxels as numbered rows, in parallel.
    pub(super) fn par_rows<'a, T: Send>(
        &self,
        voxels: &'a mut [T],
    ) -> impl IndexedParallelIterator<Item = (usize, &'a mut [T])> {
        voxels.par_chunks_mut(self.width as usize).enumerate().with_min_len(self.task_rows())
    }

    /// For each of these directions: its bit, the columns of the row that have a neighbour that
    /// way, and those neighbours' indices.
    pub(super) fn shifted_rows(
        &self,
        row: usize,
        directions: u32,
    ) -> impl Iterator<Item = (u32, Range<usize>, Range<usize>)> {
        let (width, height) = (self.width as usize, self.height as isize);
        each(self.row_directions(row) & directions).map(move |direction| {
            let [dx, dy, dz] = step(direction);
            let (skipped, length) = (usize::from(dx < 0), width - dx.unsigned_abs());
            let first = row.wrapping_add_signed(dz * height + dy) * width + usize::from(dx > 0);
            (1 << direction, skipped..skipped + length, first..first + length)
        })
    }
}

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

#[multiversion(targets("x86_64+avx2"))]
fn lower<K: Key>(lowest: &mut [K], directions: &mut [u32], keys: &[K], bit: u32) {
    for ((lowest, directions), &key) in lowest.iter_mut().zip(directions).zip(keys) {
        let kept = if key < *lowest { 0 } else { *directions };
        *directions = kept | if key <= *lowest { bit } else { 0 };
        *lowest = key.min(*lowest);
    }
}
