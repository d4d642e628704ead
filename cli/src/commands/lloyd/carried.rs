//! The table of cells, with the columns that their sites' file had.

use gpuvision_formats::atoms::Labels;
use gpuvision_interface::{Cell, Column, Table};
use gpuvision_lloyd::front::Cells;

pub(super) struct Carried<'a> {
    pub(super) cells: Cells<'a>,
    pub(super) labels: &'a [(&'static str, Labels)],
}

impl Table for Carried<'_> {
    fn columns(&self) -> Vec<Column<'_>> {
        let carried = self.labels.iter().map(|(name, labels)| (*name, labels.kind()));
        self.cells.columns().into_iter().chain(carried).collect()
    }

    fn rows(&self) -> usize {
        self.cells.rows()
    }

    fn row(&self, index: usize, take: &mut dyn FnMut(&[Cell])) {
        let mut row = self.cells.cells_of(index);
        row.extend(self.labels.iter().map(|(_, labels)| labels.cell(index)));
        take(&row);
    }
}
