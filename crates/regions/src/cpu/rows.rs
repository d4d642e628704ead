//! A row of voxels and its neighbours.

use std::ops::Range;

use super::tasks::ranges;
use crate::lattice::{Lattice, TOWARD_LOW_X, TOWARD_LOW_Y, each, step};

/// Enough voxels for a task to outweigh its scheduling.
const TASK_VOXELS: usize = 1 << 15;

impl Lattice {
    /// The indices of a row's voxels.
    pub fn row(&self, row: usize) -> Range<usize> {
        row * self.width as usize..(row + 1) * self.width as usize
    }

    /// The rows of each task.
    pub fn task_rows(&self) -> impl Iterator<Item = Range<usize>> {
        ranges(self.rows(), self.rows_a_task())
    }

    /// An array of voxels as tasks, each of some numbered rows.
    pub fn tasks<'a, T: Send>(
        &self,
        voxels: &'a mut [T],
    ) -> impl Iterator<Item = impl Iterator<Item = (usize, &'a mut [T])> + Send> {
        let width = self.width as usize;
        let tasks = self.task_rows().zip(voxels.chunks_mut(self.rows_a_task() * width));
        tasks.map(move |(rows, voxels)| rows.zip(voxels.chunks_mut(width)))
    }

    fn rows_a_task(&self) -> usize {
        TASK_VOXELS.div_ceil(self.width as usize)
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

    /// Some of the 27 places around a voxel, and those that touch them. It may set higher bits.
    #[inline]
    pub fn grown(&self, places: u32) -> u32 {
        let along = |places: u32, low: u32, shift: u32| {
            places | (places & !low) >> shift | (places & !(low << (2 * shift))) << shift
        };
        let (x, y) = (along(places, TOWARD_LOW_X, 1), along(places, TOWARD_LOW_Y, 3));
        let (cross, square) = (x | y, along(x, TOWARD_LOW_Y, 3));
        let pick =
            |direction: u32, places| places & (self.neighbours >> direction & 1).wrapping_neg();
        let across = places | pick(1, cross) | pick(0, square);
        cross | pick(9, square) | across >> 9 | across << 9
    }

    /// The earlier rows that a row touches, each with whether that reaches the next column.
    pub(super) fn earlier_rows(&self, row: usize) -> impl Iterator<Item = (usize, bool)> {
        const STRAIGHT_ACROSS: u32 = (TOWARD_LOW_X << 1) & ((1 << 12) - 1);

        let (directions, height) = (self.row_directions(row), self.height as isize);
        each(directions & STRAIGHT_ACROSS).map(move |direction| {
            let [_, dy, dz] = step(direction);
            (row.wrapping_add_signed(dz * height + dy), directions >> (direction - 1) & 1 == 1)
        })
    }
}
