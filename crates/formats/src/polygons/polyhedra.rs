//! Polyhedra as the cells of a `.vtu` file.
//!
//! They are in the arrays `faces` and `faceoffsets`, since older VTK cannot read their successors.

use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;

use crate::vtu::{CellType, Grid};

pub(super) struct Polyhedra<'a> {
    pub(super) corners: &'a [u32],
    pub(super) polygon_ends: &'a [usize],
    pub(super) cell_ends: &'a [usize],
}

impl Polyhedra<'_> {
    pub(super) fn write(
        &self,
        out: impl Write,
        points: &[[f64; 3]],
        sites: &[u32],
    ) -> io::Result<()> {
        let mut grid = Grid::start(out, points, sites.len())?;
        let ends = self.running_totals(|cell| self.points_of(cell).len());
        write_lists(&mut grid, ["connectivity", "offsets"], &ends, |cell, excerpt| {
            excerpt.add(&self.points_of(cell));
        })?;

        let ends = self.running_totals(|cell| {
            1 + span(self.cell_ends, cell).len() + self.corners_of(cell).len()
        });
        write_lists(&mut grid, ["faces", "faceoffsets"], &ends, |cell, excerpt| {
            let polygons = span(self.cell_ends, cell);
            excerpt.add(&[polygons.len() as u32]);
            for polygon in polygons {
                let corners = &self.corners[span(self.polygon_ends, polygon)];
                excerpt.add(&[corners.len() as u32]);
                excerpt.add(corners);
            }
        })?;
        grid.finish(CellType::Polyhedron, Some(sites))
    }

    fn corners_of(&self, cell: usize) -> &[u32] {
        let Range { start, end } = span(self.cell_ends, cell);
        &self.corners[start_of(self.polygon_ends, start)..start_of(self.polygon_ends, end)]
    }

    /// Each of the cell's points once.
    fn points_of(&self, cell: usize) -> Vec<u32> {
        let mut points = self.corners_of(cell).to_vec();
        points.sort_unstable();
        points.dedup();
        points
    }

    fn running_totals(&self, len_of: impl Fn(usize) -> usize + Send + Sync) -> Vec<usize> {
        let mut totals: Vec<_> = (0..self.cell_ends.len()).into_par_iter().map(len_of).collect();
        (1..totals.len()).for_each(|cell| totals[cell] += totals[cell - 1]);
        totals
    }
}

fn start_of(ends: &[usize], item: usize) -> usize {
    item.checked_sub(1).map_or(0, |before| ends[before])
}

fn span(ends: &[usize], item: usize) -> Range<usize> {
    start_of(ends, item)..ends[item]
}

/// Writes an array of the lists that `list` gives the cells, and an array of their `ends`.
fn write_lists(
    grid: &mut Grid<impl Write>,
    [name, name_of_ends]: [&str; 2],
    ends: &[usize],
    list: impl Fn(usize, &mut Excerpt) + Sync,
) -> io::Result<()> {
    grid.derived_array(name, start_of(ends, ends.len()), |wanted| {
        let mut cell = ends.partition_point(|&end| end <= wanted.start);
        let values = Vec::with_capacity(wanted.len());
        let mut excerpt = Excerpt { position: start_of(ends, cell), wanted, values };
        while excerpt.position < excerpt.wanted.end {
            list(cell, &mut excerpt);
            cell += 1;
        }
        excerpt.values
    })?;
    grid.array(name_of_ends, ends)
}

/// Keeps a range of an array whose values come by in order.
struct Excerpt {
    position: usize,
    wanted: Range<usize>,
    values: Vec<u32>,
}

impl Excerpt {
    #[inline]
    fn add(&mut self, values: &[u32]) {
        let within = |place: usize| place.saturating_sub(self.position).min(values.len());
        self.values.extend(&values[within(self.wanted.start)..within(self.wanted.end)]);
        self.position += values.len();
    }
}
