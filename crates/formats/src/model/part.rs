//! The box of a volume that is asked for.

use std::fmt;
use std::ops::Range;

use gpuvision_samples::{Rect, Samples, with_samples};

use super::Axis;
use crate::error::{Result, invalid};
use crate::raster::{self, Dim, SampleType};

/// A region of interest, in voxel indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Roi {
    /// Of a picture.
    Flat(Rect),
    /// Of a volume, or of a picture as its one slice.
    Solid {
        /// The first x, y and z.
        corner: [u32; 3],
        /// The width, the height and the depth.
        size: [u32; 3],
    },
}

impl fmt::Display for Roi {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flat(rect) => rect.fmt(formatter),
            Self::Solid { corner: [x, y, z], size: [width, height, depth] } => {
                write!(formatter, "{x},{y},{z},{width},{height},{depth}")
            }
        }
    }
}

/// What is read of a volume: a box that lies inside it, and is neither empty nor too large.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Part {
    /// These three are in x, y and z.
    pub(crate) corner: [usize; 3],
    size: [usize; 3],
    pub(crate) whole: [usize; 3],
}

impl Part {
    pub(crate) fn new((depth, height, width): Dim, roi: Option<Roi>) -> Result<Self> {
        let whole = [width, height, depth];
        let Some(roi) = roi else {
            return raster::check_points(&whole).map(|()| Self {
                corner: [0; 3],
                size: whole,
                whole,
            });
        };
        let [corner, size] = match roi {
            Roi::Flat(_) if depth > 1 => {
                return Err(invalid!("this is a 3D volume: --roi takes six numbers, X,Y,Z,W,H,D"));
            }
            Roi::Flat(Rect { x, y, width, height }) => [[x, y, 0], [width, height, 1]],
            Roi::Solid { corner, size } => [corner, size],
        }
        .map(|numbers| numbers.map(|number| number as usize));
        if (0..3).any(|axis| corner[axis] + size[axis] > whole[axis]) {
            return Err(invalid!(
                "the region {roi} does not lie inside its {width}x{height}x{depth} voxels"
            ));
        }
        raster::check_points(&size).map(|()| Self { corner, size, whole })
    }

    pub(crate) fn is_whole(self) -> bool {
        self.size == self.whole
    }

    /// The lengths of z, y and x.
    pub(crate) fn dim(self) -> Dim {
        (self.size[2], self.size[1], self.size[0])
    }

    /// Its indices along an axis, if that is one of space.
    pub(crate) fn range(self, axis: Axis) -> Option<Range<usize>> {
        let at = [Axis::X, Axis::Y, Axis::Z].iter().position(|&it| it == axis)?;
        Some(self.corner[at]..self.corner[at] + self.size[at])
    }

    /// Its pixels of one whole slice, as `(y, x, channel)`.
    pub(crate) fn of_slice(self, slice: &Samples) -> Result<Samples> {
        let dim = (self.size[1], self.size[0], slice.dim().2);
        SampleType::of(slice).filled(dim, |slot| {
            self.copy_rows(slice, slot);
            Ok(())
        })
    }

    fn copy_rows(self, slice: &Samples, slot: &mut [u8]) {
        let pixel = slice.dim().2 * SampleType::of(slice).bytes;
        with_samples!(slice, array => {
            let values = gpuvision_samples::raster_order(array);
            let rows = bytemuck::cast_slice::<_, u8>(&values).chunks(self.whole[0] * pixel);
            for (slot, row) in slot.chunks_mut(self.size[0] * pixel).zip(rows.skip(self.corner[1])) {
                slot.copy_from_slice(&row[self.corner[0] * pixel..][..slot.len()]);
            }
        });
    }

    /// Its voxels as `(z, pixel, channel)`. `read` gives one whole slice, which is stored `like`
    /// this one. A thread holds one at a time.
    pub(crate) fn of_slices(
        self,
        like: &Samples,
        read: impl Fn(usize) -> Result<Samples> + Sync,
    ) -> Result<Samples> {
        let (depth, height, width) = self.dim();
        SampleType::of(like).stacked((depth, height * width, like.dim().2), |index, slot| {
            read(self.corner[2] + index).map(|slice| self.copy_rows(&slice, slot))
        })
    }
}
