//! The tables of cells, of neighbours and of evaluations.

use gpuvision_interface::Kind::{Float, Integer};
use gpuvision_interface::{Cell, Column, Table};

use crate::{Neighbors, Progress, Relaxation, Solid};

#[rustfmt::skip]
const CELL_COLUMNS: &[Column] = &[
    ("site", Integer), ("x", Float), ("y", Float), ("z", Float), ("volume", Float), ("mass", Float),
    ("centroid_x", Float), ("centroid_y", Float), ("centroid_z", Float),
    ("energy", Float), ("boundary_area", Float),
];

const FACE_COLUMNS: &[Column] = &[("faces", Integer), ("surface_area", Float)];
const INDEX_NAMES: [&str; 6] = ["n3", "n4", "n5", "n6", "n7", "n8"];
const FIT_COLUMNS: &[Column] = &[("weight", Float), ("target_volume", Float)];

const NEIGHBOR_COLUMNS: &[Column] = &[("site", Integer), ("neighbor", Integer), ("area", Float)];
const SHIFT_COLUMNS: &[Column] =
    &[("shift_x", Integer), ("shift_y", Integer), ("shift_z", Integer)];

pub const TRACE_COLUMNS: &[Column] =
    &[("iteration", Integer), ("energy", Float), ("rms_move", Float), ("seconds", Float)];

/// A row for each site.
pub struct Cells<'a> {
    pub relaxed: &'a Relaxation,
    pub solid: &'a Solid,
}

/// A row for each wall.
pub struct Pairs<'a> {
    pub walls: &'a [Neighbors],
    pub solid: &'a Solid,
}

/// A row for each evaluation.
#[derive(Default)]
pub struct Trace(Vec<[Cell<'static>; 4]>);

impl Cells<'_> {
    /// One row, with room for a few more columns.
    pub fn cells_of(&self, index: usize) -> Vec<Cell<'static>> {
        let Relaxation { sites, cells, faces, weights, target_volumes, .. } = self.relaxed;
        let (cell, mut row) = (&cells[index], Vec::with_capacity(24));
        row.push(index.into());
        row.extend(sites[index].map(Cell::from));
        row.extend([cell.volume, cell.mass].map(Cell::from));
        row.extend([0, 1, 2].map(|axis| Cell::from(cell.centroid.map(|at| at[axis]))));
        row.extend([cell.energy, cell.boundary_area].map(Cell::from));
        if let Some(faces) = faces.as_ref().map(|all| all[index]) {
            row.extend([faces.count.into(), Cell::from(faces.surface_area)]);
            row.extend(
                (0..INDEX_NAMES.len()).map(|kind| Cell::from(faces.index.map(|it| it[kind]))),
            );
        }
        row.extend(
            [weights, target_volumes].into_iter().flatten().map(|all| Cell::from(all[index])),
        );
        row
    }
}

impl Table for Cells<'_> {
    fn columns(&self) -> Vec<Column<'_>> {
        let mut columns = CELL_COLUMNS.to_vec();
        if self.relaxed.faces.is_some() {
            // In a mesh, some cells have no index.
            let kind = if self.solid.lattice().is_some() { Integer } else { Float };
            columns.extend(FACE_COLUMNS);
            columns.extend(INDEX_NAMES.map(|name| (name, kind)));
        }
        if self.relaxed.weights.is_some() {
            columns.extend(FIT_COLUMNS);
        }
        columns
    }

    fn rows(&self) -> usize {
        self.relaxed.cells.len()
    }

    fn row(&self, index: usize, take: &mut dyn FnMut(&[Cell])) {
        take(&self.cells_of(index));
    }
}

impl Pairs<'_> {
    fn has_shifts(&self) -> bool {
        self.solid.periodic().is_some()
    }
}

impl Table for Pairs<'_> {
    fn columns(&self) -> Vec<Column<'_>> {
        [NEIGHBOR_COLUMNS, if self.has_shifts() { SHIFT_COLUMNS } else { &[] }].concat()
    }

    fn rows(&self) -> usize {
        self.walls.len()
    }

    fn row(&self, index: usize, take: &mut dyn FnMut(&[Cell])) {
        let Neighbors { sites: [site, neighbor], area, shift } = self.walls[index];
        let [x, y, z] = shift.map(|steps| Cell::Integer(steps.into()));
        let row = [site.into(), neighbor.into(), area.into(), x, y, z];
        take(if self.has_shifts() { &row } else { &row[..NEIGHBOR_COLUMNS.len()] });
    }
}

impl Trace {
    pub fn push(&mut self, Progress { iteration, energy, rms_move, .. }: Progress, seconds: f64) {
        self.0.push([iteration.into(), energy.into(), rms_move.into(), seconds.into()]);
    }
}

impl Table for Trace {
    fn columns(&self) -> Vec<Column<'_>> {
        TRACE_COLUMNS.to_vec()
    }

    fn rows(&self) -> usize {
        self.0.len()
    }

    fn row(&self, index: usize, take: &mut dyn FnMut(&[Cell])) {
        take(&self.0[index]);
    }
}
