//! A rectangle of a picture.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use ndarray::s;

use crate::{Samples, with_samples};

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The leftmost column.
    pub x: u32,
    /// The top row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Region {
    /// The indices of its columns.
    pub fn columns(&self) -> Range<usize> {
        self.x as usize..self.x as usize + self.width as usize
    }

    /// The indices of its rows.
    pub fn rows(&self) -> Range<usize> {
        self.y as usize..self.y as usize + self.height as usize
    }

    /// This part of a picture indexed `(y, x, channel)`, or `None` if it is empty or leaves the
    /// picture.
    pub fn crop<'a>(&self, picture: &'a Samples) -> Option<Cow<'a, Samples>> {
        if self.width == 0 || self.height == 0 {
            return None;
        }
        let (height, width, _) = picture.dim();
        if self.columns() == (0..width) && self.rows() == (0..height) {
            return Some(Cow::Borrowed(picture));
        }
        let part = s![self.rows(), self.columns(), ..];
        (self.columns().end <= width && self.rows().end <= height).then(|| {
            Cow::Owned(with_samples!(picture, array => array.slice(part).to_owned().into()))
        })
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.x, self.y, self.width, self.height)
    }
}
