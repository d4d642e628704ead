//! A compact SVG. Its units are those of the corners' grid, so every coordinate is an integer.

use std::fmt;
use std::io::{self, Write};

use super::{Drawing, Look};
use crate::outline::{Form, GRID, Outline};
use crate::price::Paint;
use crate::round::Shape;
use crate::stroke::WIDTH_STEP;

/// As a share of a side. More would thin the alpha until 8 bits lose the colours.
const MAX_BLUR: f64 = 0.5;
/// In standard deviations.
const BLUR_REACH: f32 = 3.0;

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
        let deviation = |side: i32, pixels: u32| {
            ((self.blur / f64::from(pixels)).min(MAX_BLUR) * f64::from(side)) as f32
        };
        let blur = Blur {
            size: [right, bottom],
            deviations: [deviation(right, input[0]), deviation(bottom, input[1])],
        };
        let [start, end] = match self.blur > 0.0 {
            true if is_opaque => blur.of_opaque(),
            true => blur.of_clear(),
            false => Default::default(),
        };
        f.write_str(&start)?;
        if is_opaque {
            writeln!(f, r#"<rect fill="{background}" width="{right}" height="{bottom}"/>"#)?;
        }
        self.shapes.iter().try_for_each(|shape| write_shape(f, shape, self.drawing.pen()))?;
        writeln!(f, "{end}</svg>")
    }
}

/// A blur lets in the emptiness around the frame. Each way to undo that gives what stands before the
/// shapes, and what after.
struct Blur {
    size: [i32; 2],
    deviations: [f32; 2],
}

impl Blur {
    fn of_opaque(&self) -> [String; 2] {
        let opaque = r#"<feComponentTransfer><feFuncA type="discrete" tableValues="1"/></feComponentTransfer>"#;
        [self.filter([0; 2], opaque) + "\n", "</g>".to_owned()]
    }

    /// The frame is mirrored all round, since Chromium ignores a blur's `edgeMode`.
    fn of_clear(&self) -> [String; 2] {
        let [right, bottom] = self.size;
        let margins =
            [0, 1].map(|axis| self.size[axis].min((BLUR_REACH * self.deviations[axis]) as i32 + 1));
        let clip =
            format!(r#"<clipPath id="c"><rect width="{right}" height="{bottom}"/></clipPath>"#);
        let groups = r#"<g id="r"><g id="f" clip-path="url(#c)">"#;
        let mirror = |id, matrix| format!(r##"<use href="#{id}" transform="matrix({matrix})"/>"##);
        let beside = [0, 2 * right].map(|x| mirror("f", format!("-1 0 0 1 {x} 0"))).concat();
        let around = [0, 2 * bottom].map(|y| mirror("r", format!("1 0 0 -1 0 {y}"))).concat();
        [
            format!("{clip}{}{groups}\n", self.filter(margins, "")),
            format!("</g>{beside}</g>{around}</g>"),
        ]
    }

    /// Opens a group that is blurred this far beyond the frame.
    fn filter(&self, margins: [i32; 2], afterwards: &str) -> String {
        let ([x, y], [across, down]) = (margins.map(|it| -it), self.deviations);
        let [width, height] = [0, 1].map(|axis| self.size[axis] + 2 * margins[axis]);
        format!(
            r#"<filter id="b" filterUnits="userSpaceOnUse" x="{x}" y="{y}" width="{width}" height="{height}" color-interpolation-filters="sRGB"><feGaussianBlur stdDeviation="{across} {down}"/>{afterwards}</filter><g filter="url(#b)">"#
        )
    }
}

fn write_shape(
    f: &mut fmt::Formatter<'_>,
    Shape { outline, paint, .. }: &Shape,
    pen: Option<f64>,
) -> fmt::Result {
    let ([x, y], [[ux, uy], [vx, vy]]) = (outline.corners[0], outline.axes());
    match outline.form {
        Form::ELLIPSE => writeln!(
            f,
            r#"<circle fill="{paint}" r="1" transform="matrix({ux} {uy} {vx} {vy} {x} {y})"/>"#
        ),
        Form::CIRCLE => writeln!(f, r#"<circle fill="{paint}" cx="{x}" cy="{y}" r="{ux}"/>"#),
        form if form.is_stroke() => write_stroke(f, outline, *paint, pen),
        _ => {
            let corners: Vec<_> =
                outline.drawn_sides().map(|[[x, y], _]| format!("{x} {y}")).collect();
            writeln!(f, r#"<path fill="{paint}" d="M{}z"/>"#, corners.join(" "))
        }
    }
}

/// Plotters' programs take a stroke's colour for its pen, and do not all read one with alpha.
fn write_stroke(
    f: &mut fmt::Formatter<'_>,
    outline: &Outline,
    paint: Paint,
    pen: Option<f64>,
) -> fmt::Result {
    let ([[x, y], [end_x, end_y], [control_x, control_y], ..], Paint([colour @ .., alpha])) =
        (outline.corners, paint);
    let exact = pen.filter(|pen| (pen - f64::from(outline.width)).abs() < 1.0);
    let width = (exact.unwrap_or(outline.width.into()) / f64::from(WIDTH_STEP)) as f32;
    write!(f, r#"<path fill="none" stroke="{}" stroke-width="{width}""#, Paint::opaque(colour))?;
    if alpha < u8::MAX {
        write!(f, r#" stroke-opacity="{:.3}""#, paint.opacity())?;
    }
    match outline.form {
        Form::CURVE => writeln!(f, r#" d="M{x} {y}Q{control_x} {control_y} {end_x} {end_y}"/>"#),
        _ => writeln!(f, r#" d="M{x} {y}L{end_x} {end_y}"/>"#),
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
