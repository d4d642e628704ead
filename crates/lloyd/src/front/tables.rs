//! The tables of cells, of neighbours and of evaluations.

use gpuvision_interface::Kind::{Float, Integer};
use gpuvision_interface::{Cell, Column, Table};

use crate::{Neighbors, Progress, Relaxation};

#[rustfmt::skip]
pub const CELL_COLUMNS: &[Column] = &[
    ("site", Integer), ("x", Float), ("y", Float), ("z", Float), ("volume", Float), ("mass", Float),
    ("centroid_x", Float), ("centroid_y", Float), ("centroid_z", Float),
    ("energy", Float), ("boundary_area", Float),
];

pub const NEIGHBOR_COLUMNS: &[Column] =
    &[("site", Integer), ("neighbor", Integer), ("area", Float)];

pub const TRACE_COLUMNS: &[Column] =
    &[("iteration", Integer), ("energy", Float), ("rms_move", Float), ("seconds", Float)];

/// A row for each site.
pub struct Cells<'a>(pub &'a Relaxation);

/// A row for each wall.
pub struct Pairs<'a>(pub &'a [Neighbors]);

/// A row for each evaluation.
#[derive(Default)]
pub struct Trace(Vec<[Cell<'static>; 4]>);

impl Table for Cells<'_> {
    fn columns(&self) -> Vec<Column<'_>> {
        CELL_COLUMNS.to_vec()
    }

    fn rows(&self) -> usize {
        self.0.cells.len()
    }

    fn row(&self, index: usize, take: &mut dyn FnMut(&[Cell])) {
        let (cell, [x, y, z]) = (&self.0.cells[index], self.0.sites[index].map(Cell::from));
        let [cx, cy, cz] = [0, 1, 2].map(|axis| cell.centroid.map(|at| at[axis]).into());
        let [volume, mass, energy, area] =
            [cell.volume, cell.mass, cell.energy, cell.boundary_area].map(Cell::from);
        take(&[index.into(), x, y, z, volume, mass, cx, cy, cz, energy, area]);
    }
}

impl Table for Pairs<'_> {
    fn columns(&self) -> Vec<Column<'_>> {
        NEIGHBOR_COLUMNS.to_vec()
    }

    fn rows(&self) -> usize {
        self.0.len()
    }

    fn row(&self, index: usize, take: &mut dyn FnMut(&[Cell])) {
        let Neighbors { sites: [site, neighbor], area } = self.0[index];
        take(&[site.into(), neighbor.into(), area.into()]);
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
