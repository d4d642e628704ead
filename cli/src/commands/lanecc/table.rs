//! The table of components, and their outlines.

use std::io::{self, Write};
use std::path::Path;

use gpuvision_formats::table::{Cell, Format, write_rows};
use gpuvision_lanecc::{Component, Outlines, Samples};
use gpuvision_samples::{Sample, with_samples};
use ndarray::s;
use serde_json::json;

#[rustfmt::skip]
pub(super) const COLUMNS: [&str; 13] = [
    "file", "label", "value", "area", "x", "y", "width", "height",
    "centroid_x", "centroid_y", "orientation", "major_axis", "minor_axis",
];

pub(super) fn write_components(
    out: impl Write,
    format: Format,
    path: &Path,
    mask: &Samples,
    components: &[Component],
) -> io::Result<()> {
    let file = path.to_string_lossy();
    write_rows(out, format, &COLUMNS, components, |rows, index, component| {
        let (bounds, [x, y], ellipse) =
            (component.bounds(), component.centroid(), component.ellipse());
        rows.push(&[
            Cell::FileName(&file),
            (index + 1).into(),
            value_at(mask, component.first_pixel(), &mut String::new()),
            component.area().into(),
            bounds.x.into(),
            bounds.y.into(),
            bounds.width.into(),
            bounds.height.into(),
            x.into(),
            y.into(),
            ellipse.orientation.into(),
            ellipse.major_axis.into(),
            ellipse.minor_axis.into(),
        ])
    })
}

/// A pixel's stored value. A colour is spelled `R,G,B`, in `text`.
fn value_at<'a>(mask: &Samples, [x, y]: [u32; 2], text: &'a mut String) -> Cell<'a> {
    with_samples!(mask, array => {
        let pixel = array.slice(s![y as usize, x as usize, ..]);
        if pixel.len() < 3 {
            return pixel[0].to_integer().map_or(Cell::Float(pixel[0].to_f64()), Cell::Integer);
        }
        *text = format!("{},{},{}", pixel[0], pixel[1], pixel[2]);
        Cell::Text(text)
    })
}

pub(super) fn write_outlines(
    mut out: impl Write,
    path: &Path,
    components: &[Component],
    outlines: &Outlines,
) -> io::Result<()> {
    for ((label, component), rows) in (1_u32..).zip(components).zip(outlines.iter()) {
        let [left, right] = [0, 1].map(|side| rows.iter().map(|row| row[side]).collect::<Vec<_>>());
        let (file, y) = (path.to_string_lossy(), component.bounds().y);
        let line = json!({ "file": file, "label": label, "y": y, "left": left, "right": right });
        writeln!(out, "{line}")?;
    }
    Ok(())
}
