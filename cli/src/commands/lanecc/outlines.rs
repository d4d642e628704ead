//! The components' outlines as JSON Lines.

use std::io::{self, Write};
use std::path::Path;

use gpuvision_lanecc::{Component, Outlines};
use serde_json::json;

pub(super) fn write(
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
