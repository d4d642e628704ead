//! The style of a drawing.

use std::num::NonZeroU8;

/// What the picture is drawn with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShapeKind {
    /// Three to six corners, with sides that do not cross.
    #[default]
    Polygon,
    /// Three corners.
    Triangle,
    /// At any angle.
    Rectangle,
    /// At any angle.
    Ellipse,
    /// Polygons, rectangles and ellipses, whichever help most.
    Mixed,
    /// Of any size.
    Circle,
    /// A straight stroke.
    Line,
    /// A stroke along a quadratic Bézier curve.
    Curve,
}

impl ShapeKind {
    pub(crate) fn is_stroke(self) -> bool {
        matches!(self, Self::Line | Self::Curve)
    }
}

/// What lies under the shapes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Background {
    /// The colour that suits best, or nothing if the picture has transparency.
    #[default]
    Auto,
    /// Nothing.
    Clear,
    /// This red, green and blue, which also shows through the picture's own transparency.
    Colour([u8; 3]),
}

/// The options that a drawing keeps, so that a later search can go on in the same style.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub(crate) shapes: u32,
    pub(crate) kind: ShapeKind,
    pub(crate) alpha: Option<NonZeroU8>,
    pub(crate) stroke_width: Option<f64>,
    pub(crate) palette: Vec<[u8; 3]>,
    pub(crate) background: Background,
    pub(crate) size: u32,
}
