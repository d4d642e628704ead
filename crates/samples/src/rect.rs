//! A rectangle of a picture.

use std::fmt;
use std::ops::Range;

use crate::Dim;

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The leftmost column.
    pub x: u32,
    /// The top row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Rect {
    /// The indices of its columns.
    pub fn columns(&self) -> Range<usize> {
        self.x as usize..self.x as usize + self.width as usize
    }

    /// The indices of its rows.
    pub fn rows(&self) -> Range<usize> {
        self.y as usize..self.y as usize + self.height as usize
    }
}

/// A region of interest that is empty, or not wholly inside its picture.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the region {roi} does not lie inside the {width}x{height} image")]
pub struct RoiError {
    roi: Rect,
    width: usize,
    height: usize,
}

impl Rect {
    /// The region of interest of a picture indexed `(y, x, channel)`; by default the whole.
    #[doc(hidden)]
    pub fn of_picture((height, width, _): Dim, roi: Option<Self>) -> Result<Self, RoiError> {
        let roi = roi.unwrap_or(Self { x: 0, y: 0, width: width as u32, height: height as u32 });
        let (rows, columns) = (roi.rows(), roi.columns());
        if rows.is_empty() || columns.is_empty() || rows.end > height || columns.end > width {
            return Err(RoiError { roi, width, height });
        }
        Ok(roi)
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.x, self.y, self.width, self.height)
    }
}
