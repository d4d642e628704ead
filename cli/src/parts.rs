//! Work on a part of a volume: the options that pick it, and tables in the whole's coordinates.

use anyhow::{Error, anyhow};
use gpuvision_dispatch::TooLarge;
use gpuvision_formats::volume::{Geometry, Roi};
use gpuvision_interface::{Cell, Column, Table};

use crate::args::{roi, separated};

/// What to tell someone whose volume is too large.
pub(crate) const ADVICE: &str = "take a part with --roi X,Y,Z,W,H,D, or work on the whole in chunks with Python's gpuvision.dask";

#[derive(clap::Args, Clone, Copy, Default)]
pub(crate) struct PartArgs {
    /// The level of an OME-Zarr pyramid; 0 is the finest
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Input")]
    pub(crate) level: usize,

    /// Work on this box of voxels only; X,Y,W,H will do for a picture. Coordinates stay those of
    /// the whole
    #[arg(long, value_name = "X,Y,Z,W,H,D", value_parser = box_or_rectangle, help_heading = "Input")]
    pub(crate) roi: Option<Roi>,
}

fn box_or_rectangle(text: &str) -> Result<Roi, String> {
    match separated(text, ',') {
        Some([_, _, _, width, height, depth]) if [width, height, depth].contains(&0) => {
            Err("the width, the height and the depth must be at least 1".to_owned())
        }
        Some([x, y, z, width, height, depth]) => {
            Ok(Roi::Solid { corner: [x, y, z], size: [width, height, depth] })
        }
        None if separated::<u32, 4>(text, ',').is_some() => roi(text).map(Roi::Flat),
        None => Err("expected 6 whole numbers with commas between, or 4 for a picture".to_owned()),
    }
}

/// Adds [`ADVICE`] to an error that a smaller volume would not have met.
pub(crate) fn advised(error: Error) -> Error {
    let is_unread = error.downcast_ref().is_some_and(gpuvision_formats::Error::is_too_large);
    if is_unread || error.is::<TooLarge>() { anyhow!("{error:#}; {ADVICE}") } else { error }
}

/// The table of a part, with its voxel indices counted from the whole's first voxel.
pub(crate) struct InWhole<'a> {
    table: &'a dyn Table,
    /// The position of each column that moves, and by how much.
    shifts: Vec<(usize, usize)>,
}

impl<'a> InWhole<'a> {
    pub(crate) fn new(table: &'a dyn Table, geometry: &Geometry) -> Self {
        let shift = |(position, (name, _)): (usize, Column)| {
            let (quantity, axis) = name.rsplit_once('_').unwrap_or(("", name));
            let shift = geometry.corner()[["x", "y", "z"].iter().position(|it| *it == axis)?];
            let is_index = matches!(quantity, "" | "centroid" | "min" | "max");
            (is_index && shift > 0).then_some((position, shift))
        };
        Self { table, shifts: table.columns().into_iter().enumerate().filter_map(shift).collect() }
    }
}

impl Table for InWhole<'_> {
    fn columns(&self) -> Vec<Column<'_>> {
        self.table.columns()
    }

    fn rows(&self) -> usize {
        self.table.rows()
    }

    fn row(&self, index: usize, take: &mut dyn FnMut(&[Cell])) {
        if self.shifts.is_empty() {
            return self.table.row(index, take);
        }
        self.table.row(index, &mut |row| {
            let mut row = row.to_vec();
            for &(position, shift) in &self.shifts {
                match &mut row[position] {
                    Cell::Integer(index) => *index += shift as i128,
                    Cell::Float(index) => *index += shift as f64,
                    _ => {}
                }
            }
            take(&row);
        });
    }
}
