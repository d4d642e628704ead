//! A compact SVG. Its units are those of the corners' grid, so every coordinate is an integer.

use std::fmt;
use std::io::{self, Write};

use super::{Drawing, Look};
use crate::outline::{Form, GRID};
use crate::price::Paint;
use crate::round::Shape;

/// As a share of a side. More would thin the alpha until 8 bits lose the colours.
const MAX_BLUR: f64 = 0.5;

impl Drawing {
    /// Writes an SVG with the input's width and height.
    pub fn write_svg(&self, mut out: impl Write, look: Look) -> io::Result<()> {
        write!(out, "{}", self.svg(self.size, look.blur))
    }

    pub(super) fn svg(&self, size: [u32; 2], blur: f64) -> Svg<'_> {
        Svg { drawing: self, shapes: &self.shapes, size, blur }
    }
}

pub(super) struct Svg<'a> {
    drawing: &'a Drawing,
    pub(super) shapes: &'a [Shape],
    pub(super) size: [u32; 2],
    blur: f64,
}

impl fmt::Display for Svg<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Drawing { frame, background, size: input, .. }, [width, height]) =
            (self.drawing, self.size);
        let (right, bottom) = (frame.right * GRID, frame.bottom * GRID);
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {right} {bottom}" preserveAspectRatio="none">"#
        )?;
        let is_opaque = *background != Paint::CLEAR;
        if self.blur > 0.0 {
            let deviation = |side: i32, pixels: u32| {
                ((self.blur / f64::from(pixels)).min(MAX_BLUR) * f64::from(side)) as f32
            };
            let (across, down) = (deviation(right, input[0]), deviation(bottom, input[1]));
            // The blur lets the emptiness outside the frame in, and full opacity undoes that.
            let opaque = r#"<feComponentTransfer><feFuncA type="discrete" tableValues="1"/></feComponentTransfer>"#;
            let opaque = if is_opaque { opaque } else { "" };
            writeln!(
                f,
                r#"<filter id="b" filterUnits="userSpaceOnUse" x="0" y="0" width="{right}" height="{bottom}" color-interpolation-filters="sRGB"><feGaussianBlur stdDeviation="{across} {down}"/>{opaque}</filter><g filter="url(#b)">"#
            )?;
        }
        if is_opaque {
            writeln!(f, r#"<rect fill="{background}" width="{right}" height="{bottom}"/>"#)?;
        }
        self.shapes.iter().try_for_each(|shape| write_shape(f, shape))?;
        writeln!(f, "{}</svg>", if self.blur > 0.0 { "</g>" } else { "" })
    }
}

fn write_shape(f: &mut fmt::Formatter<'_>, Shape { outline, paint, .. }: &Shape) -> fmt::Result {
    if outline.form == Form::ELLIPSE {
        let ([x, y], [[ux, uy], [vx, vy]]) = (outline.corners[0], outline.axes());
        return writeln!(
            f,
            r#"<circle fill="{paint}" r="1" transform="matrix({ux} {uy} {vx} {vy} {x} {y})"/>"#
        );
    }
    let corners: Vec<_> = outline.drawn_sides().map(|[[x, y], _]| format!("{x} {y}")).collect();
    writeln!(f, r#"<path fill="{paint}" d="M{}z"/>"#, corners.join(" "))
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
