//! The components' outlines as JSON Lines.

use std::io::{self, Write};

use gpuvision_batch::Item;
use gpuvision_lanecc::{Component, Outlines};
use serde_json::json;

pub(super) fn write(
    mut out: impl Write,
    item: Item,
    components: &[Component],
    outlines: &Outlines,
) -> io::Result<()> {
    for ((label, component), rows) in (1_u32..).zip(components).zip(outlines.iter()) {
        let [left, right] = [0, 1].map(|side| rows.iter().map(|row| row[side]).collect::<Vec<_>>());
        let mut line = json!({ "file": item.path.to_string_lossy() });
        item.frame().inspect(|&number| line["frame"] = number.into());
        (line["label"], line["y"]) = (label.into(), component.bounds().y.into());
        (line["left"], line["right"]) = (left.into(), right.into());
        writeln!(out, "{line}")?;
    }
    Ok(())
}
