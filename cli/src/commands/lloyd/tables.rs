//! The rows of `--table`, `--neighbors` and `--trace`.

use std::io::{self, Write};

use gpuvision_formats::table::{Cell, Format, write_rows};
use gpuvision_lloyd::{Neighbors, Relaxation};

#[rustfmt::skip]
pub(super) const CELL_COLUMNS: [&str; 11] = [
    "site", "x", "y", "z", "volume", "mass", "centroid_x", "centroid_y", "centroid_z", "energy", "boundary_area",
];

pub(super) const NEIGHBOR_COLUMNS: [&str; 3] = ["site", "neighbor", "area"];

pub(super) const TRACE_COLUMNS: [&str; 4] = ["iteration", "energy", "rms_move", "seconds"];

pub(super) type TraceRow = [Cell<'static>; TRACE_COLUMNS.len()];

pub(super) fn write_cells(out: impl Write, format: Format, relaxed: &Relaxation) -> io::Result<()> {
    write_rows(out, format, &CELL_COLUMNS, &relaxed.cells, |rows, index, cell| {
        let [x, y, z] = relaxed.sites[index].map(Cell::from);
        let [cx, cy, cz] =
            [0, 1, 2].map(|axis| cell.centroid.map(|centroid| centroid[axis]).into());
        rows.push(&[
            index.into(),
            x,
            y,
            z,
            cell.volume.into(),
            cell.mass.into(),
            cx,
            cy,
            cz,
            cell.energy.into(),
            cell.boundary_area.into(),
        ])
    })
}

pub(super) fn write_neighbors(
    out: impl Write,
    format: Format,
    pairs: &[Neighbors],
) -> io::Result<()> {
    write_rows(out, format, &NEIGHBOR_COLUMNS, pairs, |rows, _, pair| {
        rows.push(&[pair.sites[0].into(), pair.sites[1].into(), pair.area.into()])
    })
}

pub(super) fn write_trace(out: impl Write, format: Format, trace: &[TraceRow]) -> io::Result<()> {
    write_rows(out, format, &TRACE_COLUMNS, trace, |rows, _, row| rows.push(row))
}
