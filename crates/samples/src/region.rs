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
}

/// A region that is empty, or not wholly inside its picture.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the region {region} does not lie inside the {width}x{height} image")]
pub struct RegionError {
    region: Region,
    width: usize,
    height: usize,
}

/// The region, which by default is the whole, and that part of a picture indexed `(y, x, channel)`.
pub fn crop(
    picture: &Samples,
    region: Option<Region>,
) -> Result<(Region, Cow<'_, Samples>), RegionError> {
    let (height, width, _) = picture.dim();
    let whole = Region { x: 0, y: 0, width: width as u32, height: height as u32 };
    let Some(region) = region.filter(|&region| region != whole) else {
        return Ok((whole, Cow::Borrowed(picture)));
    };
    let (rows, columns) = (region.rows(), region.columns());
    if rows.is_empty() || columns.is_empty() || rows.end > height || columns.end > width {
        return Err(RegionError { region, width, height });
    }
    let part =
        with_samples!(picture, array => array.slice(s![rows, columns, ..]).to_owned().into());
    Ok((region, Cow::Owned(part)))
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.x, self.y, self.width, self.height)
    }
}
