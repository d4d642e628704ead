//! A row of voxels and its neighbours.

use std::ops::Range;

use rayon::prelude::*;

use crate::lattice::{Lattice, TOWARD_LOW_X, each, step};

/// Enough voxels for a task to outweigh its scheduling.
const TASK_VOXELS: usize = 1 << 15;

impl Lattice {
    /// The rows that make one task.
    pub fn task_rows(&self) -> usize {
        TASK_VOXELS.div_ceil(self.width as usize)
    }

    /// The indices of a row's voxels.
    pub fn row(&self, row: usize) -> Range<usize> {
        row * self.width as usize..(row + 1) * self.width as usize
    }

    /// An array of voxels as numbered rows, in parallel.
    pub fn par_rows<'a, T: Send>(
        &self,
        voxels: &'a mut [T],
    ) -> impl IndexedParallelIterator<Item = (usize, &'a mut [T])> {
        voxels.par_chunks_mut(self.width as usize).enumerate().with_min_len(self.task_rows())
    }

    /// For each of these directions: its bit, the columns of the row that have a neighbour that
    /// way, and those neighbours' indices.
    pub fn shifted_rows(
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

    /// The earlier rows that a row touches, each with how far along x that reaches.
    pub(super) fn earlier_rows(&self, row: usize) -> impl Iterator<Item = (usize, u64)> {
        const STRAIGHT_ACROSS: u32 = (TOWARD_LOW_X << 1) & ((1 << 12) - 1);

        let (directions, height) = (self.row_directions(row), self.height as isize);
        each(directions & STRAIGHT_ACROSS).map(move |direction| {
            let [_, dy, dz] = step(direction);
            (
                row.wrapping_add_signed(dz * height + dy),
                u64::from(directions >> (direction - 1) & 1),
            )
        })
    }
}
