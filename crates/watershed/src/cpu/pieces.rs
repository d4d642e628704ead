//! The connected pieces of a set of voxels, and which of them are sealed.

use gpuvision_labelling::{Run, RunRows, UnionFind, for_each_contact};
use rayon::prelude::*;

use crate::lattice::{Lattice, TOWARD_LOW_X, each, step};

/// The union-find's first member. A piece that leaks joins it; a run's member is its index plus
/// one.
const OUTSIDE: u32 = 0;

/// The directions straight across to the four earlier rows that a row can touch.
const TOWARD_EARLIER_ROWS: u32 = (TOWARD_LOW_X << 1) & ((1 << 12) - 1);

pub(super) struct Pieces {
    lattice: Lattice,
    /// The runs of each task's rows, and the member of the first.
    strips: Vec<(RunRows, u32)>,
    /// For each member: 0 if it leaks, else its piece, counted from 1 in raster order.
    numbers: Vec<u32>,
    pub(super) sealed: u32,
}

impl Pieces {
    /// `leaks(row, run)` says whether a run is open to the outside.
    pub(super) fn find<T: Sync>(
        lattice: Lattice,
        voxels: &[T],
        is_member: impl Fn(&T) -> bool + Sync,
        leaks: impl Fn(usize, Run) -> bool + Sync,
    ) -> Self {
        let width = lattice.width as usize;
        let strips = voxels.par_chunks(lattice.task_rows() * width).map(|strip| {
            let mut rows = RunRows::default();
            strip.chunks(width).for_each(|row| rows.push(row, &is_member));
            (rows, 0)
        });
        let mut pieces = Self { lattice, strips: strips.collect(), numbers: Vec::new(), sealed: 0 };
        let mut members = 1;
        for (rows, first) in &mut pieces.strips {
            *first = members;
            members += rows.runs().len() as u32;
        }

        let mut sets = UnionFind::new(members as usize);
        let leaking = (0..lattice.rows()).into_par_iter().flat_map_iter(|row| {
            let ((runs, first), leaks) = (pieces.row(row), &leaks);
            (first..).zip(runs).filter_map(move |(member, &run)| leaks(row, run).then_some(member))
        });
        leaking.collect::<Vec<_>>().into_iter().for_each(|member| sets.unite(OUTSIDE, member));
        for row in 0..lattice.rows() {
            let (runs, first) = pieces.row(row);
            let directions = lattice.row_directions(row);
            for direction in each(directions & TOWARD_EARLIER_ROWS) {
                let [_, dy, dz] = step(direction);
                let (earlier, first_earlier) =
                    pieces.row(row.wrapping_add_signed(dz * lattice.height as isize + dy));
                let reach = directions >> (direction - 1) & 1;
                for_each_contact(earlier, runs, reach.into(), |a, b| {
                    sets.unite(first_earlier + a as u32, first + b as u32)
                });
            }
        }
        let (numbers, count) = sets.into_numbers();
        Self { numbers, sealed: count as u32 - 1, ..pieces }
    }

    /// A row's runs, and the member of the first.
    fn row(&self, row: usize) -> (&[Run], u32) {
        let (rows, first) = &self.strips[row / self.lattice.task_rows()];
        let runs = rows.row(row % self.lattice.task_rows());
        (&rows.runs()[runs.clone()], first + runs.start as u32)
    }

    /// Sets the voxels of each sealed piece to `value(number)`.
    pub(super) fn paint_sealed<T: Copy + Send>(
        &self,
        voxels: &mut [T],
        value: impl Fn(u32) -> T + Sync,
    ) {
        self.lattice.par_rows(voxels).for_each(|(row, voxels)| {
            let (runs, first) = self.row(row);
            for (&[start, end], &number) in runs.iter().zip(&self.numbers[first as usize..]) {
                if number != OUTSIDE {
                    voxels[start as usize..end as usize].fill(value(number));
                }
            }
        });
    }
}
