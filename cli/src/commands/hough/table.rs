//! The table of circles.

use std::io::{self, Write};
use std::path::Path;

use gpuvision_formats::table::{Cell, Format, write_rows};
use gpuvision_hough::{Circle, Samples};
use gpuvision_samples::luma_of;
use rayon::prelude::*;

#[rustfmt::skip]
const COLUMNS: [&str; 13] = [
    "file", "label", "x", "y", "radius", "score", "coverage", "polarity",
    "mean", "mean_r", "mean_g", "mean_b", "diameter",
];

/// The last is there only with `--pixel-size`.
pub(super) fn columns(pixel_size: Option<f64>) -> &'static [&'static str] {
    &COLUMNS[..COLUMNS.len() - usize::from(pixel_size.is_none())]
}

pub(super) fn write_circles(
    out: impl Write,
    format: Format,
    path: &Path,
    picture: &Samples,
    circles: &[Circle],
    pixel_size: Option<f64>,
) -> io::Result<()> {
    let (file, columns) = (path.to_string_lossy(), columns(pixel_size));
    let means: Vec<_> = circles.par_iter().map(|circle| circle.mean_inside(picture)).collect();
    write_rows(out, format, columns, circles, |rows, index, circle| {
        let means = &means[index];
        let (grey, [red, green, blue]) = match means[..] {
            [r, g, b, ..] => (luma_of([r, g, b]), [r, g, b].map(Cell::Float)),
            _ => (means[0], [Cell::Empty; 3]),
        };
        let row = [
            Cell::FileName(&file),
            (index + 1).into(),
            circle.x.into(),
            circle.y.into(),
            circle.radius.into(),
            circle.score.into(),
            circle.coverage.into(),
            circle.polarity.name().into(),
            grey.into(),
            red,
            green,
            blue,
            pixel_size.map(|size| 2.0 * circle.radius * size).into(),
        ];
        rows.push(&row[..columns.len()])
    })
}
