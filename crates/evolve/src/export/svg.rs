//! A compact SVG. Its units are those of the corners' grid, so every coordinate is an integer.

use std::fmt;
use std::io::{self, Write};

use super::Drawing;
use crate::outline::GRID;
use crate::price::Paint;

impl Drawing {
    /// Writes an SVG with the input's width and height.
    pub fn write_svg(&self, mut out: impl Write) -> io::Result<()> {
        let [width, height] = self.target.full_size;
        let (right, bottom) = (self.target.frame.right * GRID, self.target.frame.bottom * GRID);
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {right} {bottom}" preserveAspectRatio="none">"#
        )?;
        if self.background != Paint::CLEAR {
            writeln!(
                out,
                r#"<rect fill="{}" width="{right}" height="{bottom}"/>"#,
                self.background
            )?;
        }
        for shape in &self.shapes {
            let corners: Vec<_> =
                shape.outline.corners().iter().map(|[x, y]| format!("{x} {y}")).collect();
            writeln!(out, r#"<path fill="{}" d="M{}z"/>"#, shape.paint, corners.join(" "))?;
        }
        writeln!(out, "</svg>")
    }
}

/// `#rrggbbaa`, or `#rrggbb` if it is opaque.
impl fmt::Display for Paint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match u32::from_be_bytes(self.0) {
            rgba if self.0[3] == 255 => write!(f, "#{:06x}", rgba >> 8),
            rgba => write!(f, "#{rgba:08x}"),
        }
    }
}
