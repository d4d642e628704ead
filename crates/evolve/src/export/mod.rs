//! The result of a search, and its encodings.

mod png;
mod svg;

use crate::price::Paint;
use crate::round::Shape;
use crate::target::Target;

/// Translucent shapes on a background, and the picture that they imitate.
#[derive(Clone, Debug)]
pub struct Drawing {
    pub(crate) target: Target,
    pub(crate) background: Paint,
    pub(crate) shapes: Vec<Shape>,
}

impl Drawing {
    /// The number of shapes. It is less than was asked for if more would not help.
    pub fn shape_count(&self) -> usize {
        self.shapes.len()
    }
}
