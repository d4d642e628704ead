//! The camera frame that a mask stands for, and the rows of it in which lanes are given.

use std::num::NonZeroU32;
use std::ops::RangeInclusive;

use super::options::{LaneError, LaneOptions};

pub(super) struct Frame {
    pub(super) size: [u32; 2],
    pub(super) rows: Vec<u32>,
    /// The frame's pixels for one of the mask's, along x and y.
    zoom: [f64; 2],
}

impl Frame {
    pub(super) fn new(mask_size: [u32; 2], options: &LaneOptions) -> Result<Self, LaneError> {
        let size @ [_, height] = options.frame_size.map_or(mask_size, |it| it.map(NonZeroU32::get));
        let rows: RangeInclusive<u32> = options.rows.clone().unwrap_or(0..=height - 1);
        if rows.is_empty() || *rows.end() >= height {
            return Err(LaneError::Rows { first: *rows.start(), last: *rows.end(), height });
        }
        Ok(Self {
            size,
            rows: rows.step_by(options.row_step.get() as usize).collect(),
            zoom: [0, 1].map(|axis| f64::from(size[axis]) / f64::from(mask_size[axis])),
        })
    }

    /// Pixel centres are at integers in both, so it is the images' edges that coincide.
    pub(super) fn enlarge(&self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| (point[axis] + 0.5) * self.zoom[axis] - 0.5)
    }

    /// A distance along a row of the mask, in the frame.
    pub(super) fn widen(&self, columns: f64) -> f64 {
        columns * self.zoom[0]
    }

    /// Where a path with a point in each of two or more consecutive rows of the mask crosses the
    /// sampled rows inside the frame, from the bottom up.
    pub(super) fn sample(&self, path: &[[f64; 2]]) -> Vec<[f64; 2]> {
        let (last, right) = ((path.len() - 1) as f64, f64::from(self.size[0] - 1));
        let crossing = |&row: &u32| {
            let along = (f64::from(row) + 0.5) / self.zoom[1] - 0.5 - path[0][1];
            if !(-0.5..last + 0.5).contains(&along) {
                return None;
            }
            let above = along.floor().clamp(0.0, last - 1.0);
            let [upper, lower] = [0, 1].map(|next| path[above as usize + next][0]);
            let [x, _] = self.enlarge([upper + (lower - upper) * (along - above), 0.0]);
            (-0.5..right + 0.5).contains(&x).then(|| [x.clamp(0.0, right), row.into()])
        };
        self.rows.iter().rev().filter_map(crossing).collect()
    }
}

impl LaneOptions {
    /// Finds what is wrong whatever the mask: rows outside a frame whose size is given.
    pub fn check(&self) -> Result<(), LaneError> {
        self.frame_size.map_or(Ok(()), |size| Frame::new(size.map(NonZeroU32::get), self).map(drop))
    }
}
