//! The result of a search, and its encodings.

mod gif;
mod json;
mod raster;
mod svg;

use std::num::NonZeroU16;

pub use self::json::JsonError;
use crate::outline::{GRID, Outline, Point, Rect, SUBPIXELS};
use crate::price::Paint;
use crate::recipe::Recipe;
use crate::round::Shape;

/// Translucent shapes on a background.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// The input's width and height.
    pub(crate) size: [u32; 2],
    /// The input at the working size, in which the shapes lie.
    pub(crate) frame: Rect,
    pub(crate) background: Paint,
    pub(crate) shapes: Vec<Shape>,
    pub(crate) recipe: Recipe,
}

/// How a drawing is shown.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Look {
    /// The standard deviation of a Gaussian blur, in the input's pixels. By default, none.
    pub blur: f64,
    /// The longer side of a PNG or a GIF. By default the input's, and for a GIF at most 640.
    pub size: Option<NonZeroU16>,
}

impl Drawing {
    /// The number of shapes. It is less than was asked for if more would not help.
    pub fn shape_count(&self) -> usize {
        self.shapes.len()
    }

    /// The fixed width of its strokes, in subpixels.
    pub(crate) fn pen(&self) -> Option<f64> {
        let side = f64::from(self.frame.right.max(self.frame.bottom) * SUBPIXELS);
        Some(self.recipe.stroke_width? * side / f64::from(self.size[0].max(self.size[1])))
    }

    /// Its shapes, stretched to another frame and perhaps drawn with another pen. Those that shrink to
    /// nothing there are left out.
    pub(crate) fn shapes_in(&self, frame: Rect, pen: Option<i32>) -> Vec<Shape> {
        let (old, room) = (self.frame, frame.with_overhang());
        let stretch = |value: i32, new: i32, old: i32| (2 * value * new + old).div_euclid(2 * old);
        let widen = |width: u16| {
            let [new, old] = [frame, old].map(|it| it.right.max(it.bottom));
            pen.unwrap_or_else(|| stretch(width.into(), new, old)).clamp(1, u16::MAX.into()) as u16
        };
        let stretch = |[x, y]: Point| {
            [stretch(x, frame.right, old.right), stretch(y, frame.bottom, old.bottom)]
        };
        let clamp = |[x, y]: Point| {
            [
                x.clamp(room.left * GRID, room.right * GRID - 1),
                y.clamp(room.top * GRID, room.bottom * GRID - 1),
            ]
        };
        let stretched = self.shapes.iter().map(|shape| {
            let mut outline =
                Outline { corners: shape.outline.corners.map(stretch), ..shape.outline };
            if outline.form.is_stroke() {
                outline.width = widen(outline.width);
                return Shape::given(outline.unfolded(), shape.paint);
            }
            outline.corners = outline.corners.map(clamp);
            if !outline.is_polygon() && frame != old {
                outline = Outline::figure(outline.form, outline.corners[0], outline.axes());
            }
            Shape::given(outline, shape.paint)
        });
        stretched.filter(|shape| shape.outline.is_valid() && room.contains(shape.bounds)).collect()
    }
}
