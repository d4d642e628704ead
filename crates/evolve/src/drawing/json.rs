//! The stored form of a drawing, which docs/evolve.md describes. Files of every released version
//! must go on opening.

use std::io::{self, Write};
use std::num::NonZeroU8;

use serde::{Deserialize, Serialize};

use super::Drawing;
use crate::outline::{Form, GRID, MAX_CORNERS, Outline, Point, Rect, SUBPIXELS};
use crate::price::Paint;
use crate::recipe::Recipe;
use crate::round::Shape;
use crate::{Background, Options, ShapeKind};

/// Version 2 adds circles, strokes, the pen and the palette.
const VERSION: u64 = 2;

/// Why a text is not a drawing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JsonError {
    /// A later release wrote it.
    #[error("it has format version {0}, and this release reads up to {VERSION}; use a later one")]
    LaterVersion(u64),
    /// It is damaged, or something else. The text says where.
    #[error("it is not a drawing: {0}")]
    Damaged(String),
}

/// In pixels of the working size.
type Place = [f64; 2];

#[derive(Deserialize)]
#[serde(expecting = "an object with a version")]
struct Versioned {
    version: u64,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    version: u64,
    size: [u32; 2],
    working_size: [u32; 2],
    #[serde(deserialize_with = "Option::deserialize")]
    background: Option<String>,
    options: StoredOptions,
    shapes: Vec<StoredShape>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct StoredOptions {
    shapes: u32,
    #[serde(with = "StoredKind")]
    shape: ShapeKind,
    alpha: Option<NonZeroU8>,
    keep_background: bool,
    size: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stroke_width: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    palette: Vec<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(remote = "ShapeKind", rename_all = "lowercase")]
enum StoredKind {
    Polygon,
    Triangle,
    Rectangle,
    Ellipse,
    Mixed,
    Circle,
    Line,
    Curve,
}

#[derive(Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
enum StoredShape {
    Polygon { fill: String, corners: Vec<Place> },
    Rectangle { fill: String, centre: Place, axes: [Place; 2] },
    Ellipse { fill: String, centre: Place, axes: [Place; 2] },
    Circle { fill: String, centre: Place, radius: f64 },
    Line { stroke: String, width: f64, ends: [Place; 2] },
    Curve { stroke: String, width: f64, ends: [Place; 2], control: Place },
}

impl Drawing {
    /// Writes what [`Drawing::from_json`] reads back exactly, in the earliest version that holds it.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        let Recipe { shapes, kind: shape, alpha, stroke_width, background, size, .. } = self.recipe;
        let palette = self.recipe.palette.iter().map(|&it| Paint::opaque(it).to_string()).collect();
        let keep_background = background != Background::Auto;
        let mut stored = Stored {
            version: VERSION,
            size: self.size,
            working_size: [self.frame.right as u32, self.frame.bottom as u32],
            background: (self.background != Paint::CLEAR).then(|| self.background.to_string()),
            options: StoredOptions {
                shapes,
                shape,
                alpha,
                keep_background,
                size,
                stroke_width,
                palette,
            },
            shapes: self.shapes.iter().map(StoredShape::of).collect(),
        };
        stored.version = stored.least_version();
        serde_json::to_writer(&mut out, &stored)?;
        writeln!(out)
    }

    /// Reads what this release or an earlier one wrote.
    pub fn from_json(text: &str) -> Result<Self, JsonError> {
        let damaged = |cause: serde_json::Error| JsonError::Damaged(cause.to_string());
        match serde_json::from_str::<Versioned>(text).map_err(damaged)?.version {
            0 => Err(JsonError::Damaged("there is no version 0".to_owned())),
            1..=VERSION => serde_json::from_str::<Stored>(text)
                .map_err(damaged)?
                .restore()
                .map_err(JsonError::Damaged),
            later => Err(JsonError::LaterVersion(later)),
        }
    }
}

impl Stored {
    fn least_version(&self) -> u64 {
        use StoredShape::{Circle, Curve, Line};

        let StoredOptions { shape: kind, stroke_width, palette, .. } = &self.options;
        let is_new =
            |shape: &StoredShape| matches!(shape, Circle { .. } | Line { .. } | Curve { .. });
        let has_new_options = *kind == ShapeKind::Circle
            || kind.is_stroke()
            || stroke_width.is_some()
            || !palette.is_empty();
        if has_new_options || self.shapes.iter().any(is_new) { 2 } else { 1 }
    }

    fn restore(&self) -> Result<Drawing, String> {
        if self.version < self.least_version() {
            return Err("version 1 has no circles, strokes, pen or palette".to_owned());
        }
        if self.size.contains(&0)
            || !self.working_size.iter().all(|side| Options::SIZE.contains(side))
        {
            return Err(format!(
                "a size is 0, or the working size is over {}",
                Options::SIZE.end()
            ));
        }
        if self.shapes.len() > *Options::SHAPES.end() as usize {
            return Err(format!("it has over {} shapes", Options::SHAPES.end()));
        }
        let background = match &self.background {
            None => Paint::CLEAR,
            Some(text) => {
                Paint::opaque(colour(text).ok_or("the background is not #rrggbb or null")?)
            }
        };
        let frame = Rect::of_size(self.working_size.map(|side| side as i32));
        let restore = |(shape, number): (&StoredShape, u32)| {
            shape.restore(frame.with_overhang()).map_err(|cause| format!("shape {number} {cause}"))
        };
        let shapes = self.shapes.iter().zip(1..).map(restore).collect::<Result<_, _>>()?;
        let recipe = self.options.restore(background)?;
        Ok(Drawing { size: self.size, frame, background, shapes, recipe })
    }
}

impl StoredOptions {
    fn restore(&self, background: Paint) -> Result<Recipe, &'static str> {
        let &Self { shapes, shape: kind, alpha, keep_background, size, stroke_width, .. } = self;
        if !Options::SHAPES.contains(&shapes) || !Options::SIZE.contains(&size) {
            return Err("the shapes or the size of its options are out of range");
        }
        let palette: Option<Vec<_>> = self.palette.iter().map(|text| colour(text)).collect();
        let palette = palette.filter(|it| it.len() <= Options::MAX_PALETTE);
        let palette = palette.ok_or("its palette is too long, or has what is not #rrggbb")?;
        if stroke_width.is_some_and(|width| width <= 0.0) {
            return Err("the stroke_width of its options is not over 0");
        }
        let background = match background {
            _ if !keep_background => Background::Auto,
            Paint::CLEAR => Background::Clear,
            Paint([red, green, blue, _]) => Background::Colour([red, green, blue]),
        };
        Ok(Recipe { shapes, kind, alpha, stroke_width, palette, background, size })
    }
}

impl StoredShape {
    fn of(Shape { outline, paint, .. }: &Shape) -> Self {
        let place = |point: Point| point.map(|value| f64::from(value) / f64::from(GRID));
        let (fill, centre, axes) =
            (paint.to_string(), place(outline.corners[0]), outline.axes().map(place));
        let (width, end) =
            (f64::from(outline.width) / f64::from(SUBPIXELS), place(outline.corners[1]));
        match outline.form {
            Form::CIRCLE => Self::Circle { fill, centre, radius: axes[0][0] },
            Form::LINE => Self::Line { stroke: fill, width, ends: [centre, end] },
            Form::CURVE => Self::Curve {
                stroke: fill,
                width,
                ends: [centre, end],
                control: place(outline.corners[2]),
            },
            Form::RECTANGLE => Self::Rectangle { fill, centre, axes },
            Form::ELLIPSE => Self::Ellipse { fill, centre, axes },
            _ => Self::Polygon {
                fill,
                corners: outline.corners().iter().copied().map(place).collect(),
            },
        }
    }

    fn restore(&self, room: Rect) -> Result<Shape, &'static str> {
        // What is clamped is outside any room, and its products still fit in 32 bits.
        let farthest = f64::from(room.right.max(room.bottom));
        let point = |place: &Place| {
            place.map(|it| (it.clamp(-farthest, farthest) * f64::from(GRID)).round() as i32)
        };
        let figure = |form, centre, axes: &[Place; 2]| {
            Outline::with_axes(form, point(centre), axes.each_ref().map(point))
        };
        let stroke = |form, width: f64, ends: &[Place; 2], control: &Place| {
            let width = (width * f64::from(SUBPIXELS)).round();
            // A control point may lie outside the room, but not twice as far.
            let control = control.map(|it| {
                (it.clamp(-3.0 * farthest, 3.0 * farthest) * f64::from(GRID)).round() as i32
            });
            match (1.0..=u16::MAX.into()).contains(&width) {
                true => {
                    Ok(Outline::stroke(form, ends.each_ref().map(point), control, width as i32))
                }
                false => Err("has a width that is not from 1/256 to 255"),
            }
        };
        let (fill, mut outline) = match self {
            Self::Circle { fill, centre, radius } => {
                (fill, Outline::circle(point(centre), point(&[radius.max(0.0); 2])[0]))
            }
            Self::Line { stroke: ink, width, ends } => {
                (ink, stroke(Form::LINE, *width, ends, &ends[0])?)
            }
            Self::Curve { stroke: ink, width, ends, control } => {
                (ink, stroke(Form::CURVE, *width, ends, control)?)
            }
            Self::Rectangle { fill, centre, axes } => (fill, figure(Form::RECTANGLE, centre, axes)),
            Self::Ellipse { fill, centre, axes } => (fill, figure(Form::ELLIPSE, centre, axes)),
            Self::Polygon { fill, corners } if (3..=MAX_CORNERS).contains(&corners.len()) => {
                (fill, Outline::new(Form::POLYGON, &corners.iter().map(point).collect::<Vec<_>>()))
            }
            Self::Polygon { .. } => return Err("does not have 3 to 6 corners"),
        };
        if !room.contains(outline.bounds()) {
            return Err("lies too far outside the picture");
        }
        if outline.form.is_stroke() && !outline.is_valid() {
            return Err("is under a pixel long, or bends too far or too tightly");
        }
        if !outline.form.is_stroke() && outline.twice_area() < 0 {
            outline.corners[1..outline.count.into()].reverse();
        }
        if !outline.is_valid() {
            return Err("crosses itself or has no area");
        }
        Ok(Shape::given(
            outline,
            paint(fill).ok_or("has a fill or a stroke that is not #rrggbb or #rrggbbaa")?,
        ))
    }
}

fn colour(text: &str) -> Option<[u8; 3]> {
    let Paint([colour @ .., alpha]) = paint(text)?;
    (alpha == u8::MAX).then_some(colour)
}

fn paint(text: &str) -> Option<Paint> {
    let digits =
        text.strip_prefix('#').filter(|it| it.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
    let value = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some(Paint((value << 8 | 255).to_be_bytes())),
        8 => Some(Paint(value.to_be_bytes())),
        _ => None,
    }
}
