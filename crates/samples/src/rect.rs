//! A rectangle of a picture.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use ndarray::s;

use crate::{Samples, with_samples};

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

/// The rectangle, by default the whole, and that part of a picture indexed `(y, x, channel)`.
pub fn crop(picture: &Samples, roi: Option<Rect>) -> Result<(Rect, Cow<'_, Samples>), RoiError> {
    let (height, width, _) = picture.dim();
    let whole = Rect { x: 0, y: 0, width: width as u32, height: height as u32 };
    let Some(roi) = roi.filter(|&roi| roi != whole) else {
        return Ok((whole, Cow::Borrowed(picture)));
    };
    let (rows, columns) = (roi.rows(), roi.columns());
    if rows.is_empty() || columns.is_empty() || rows.end > height || columns.end > width {
        return Err(RoiError { roi, width, height });
    }
    let part =
        with_samples!(picture, array => array.slice(s![rows, columns, ..]).to_owned().into());
    Ok((roi, Cow::Owned(part)))
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.x, self.y, self.width, self.height)
    }
}
