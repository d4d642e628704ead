//! The rows of `--table`.

use std::io::{self, Write};

use gpuvision_formats::table::{Cell, Format, write_rows};

use super::Watershed;
use crate::job::Done;

#[rustfmt::skip]
pub(super) const COLUMNS: [&str; 21] = [
    "file", "label", "voxels", "volume", "centroid_x", "centroid_y", "centroid_z",
    "min_x", "min_y", "min_z", "max_x", "max_y", "max_z", "touches_border",
    "mean", "min", "max", "diameter", "world_x", "world_y", "world_z",
];

pub(super) fn write(out: impl Write, format: Format, done: &Done<Watershed>) -> io::Result<()> {
    let (file, to_world) = (done.path.to_string_lossy(), done.input.volume.geometry.to_world());
    let regions = done.outcome.measurements.as_deref().unwrap_or_default();
    write_rows(out, format, &COLUMNS, regions, |rows, _, region| {
        let [x, y, z] = region.centroid;
        let world = [0, 1, 2].map(|axis| {
            to_world.map(|rows| rows[axis]).map(|[a, b, c, origin]| a * x + b * y + c * z + origin)
        });
        let mut row = Vec::with_capacity(COLUMNS.len());
        row.extend([
            Cell::FileName(&file),
            region.label.into(),
            region.voxels.into(),
            region.volume.into(),
        ]);
        row.extend(region.centroid.map(Cell::from));
        row.extend(region.lower.into_iter().chain(region.upper).map(Cell::from));
        row.push(region.touches_border.into());
        row.extend([region.mean, region.min, region.max, region.diameter].map(Cell::from));
        row.extend(world.map(Cell::from));
        rows.push(&row)
    })
}
