//! Every length that lane finding depends on, in proportion to the mask.

use crate::Rect;

/// A mask taller than this many times its width shows more road, and not a larger one.
const MAX_TALLNESS: f64 = 16.0;

#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// The labelled pixels are those of columns `left..right` and of rows `top..bottom`.
    pub(super) left: u32,
    pub(super) right: u32,
    pub(super) top: u32,
    pub(super) bottom: u32,
    /// What one pixel of a 1280x720 mask is in this one.
    unit: f64,
}

impl Scale {
    pub(super) fn of(width: u32, height: u32, roi: Rect) -> Self {
        let height = f64::from(height).min(MAX_TALLNESS * f64::from(width));
        let unit = (f64::from(width) * height / (1280.0 * 720.0)).sqrt();
        Self { left: roi.x, right: roi.x + roi.width, top: roi.y, bottom: roi.y + roi.height, unit }
    }

    /// Raggedness is a pixel or two at any size, so no length falls under a floor.
    fn pixels(self, at_720p: f64, floor: f64) -> f64 {
        (at_720p * self.unit).max(floor)
    }

    /// The widest hole in a row of a line.
    pub(super) fn pinhole(self) -> u32 {
        self.pixels(3.0, 2.0) as u32
    }

    /// The most rows in a spur of a ragged edge.
    pub(super) fn spur(self) -> u32 {
        self.pixels(5.0, 3.0) as u32
    }

    /// The length of the shortest piece that has a direction of its own.
    pub(super) fn shortest_seed(self) -> f64 {
        self.pixels(16.0, 6.0)
    }

    /// The least length of paint in a lane.
    pub(super) fn shortest_lane(self) -> f64 {
        self.pixels(70.0, 10.0)
    }

    /// The fewest rows that a lane crosses. A stop line crosses fewer.
    pub(super) fn fewest_rows(self) -> f64 {
        self.pixels(16.0, 4.0)
    }

    /// The fewest rows that give the direction at a lane's end.
    pub(super) fn heading_rows(self) -> usize {
        self.pixels(10.0, 6.0) as usize
    }

    /// How far to the side a piece may lie even with no gap before it.
    pub(super) fn slack(self) -> f64 {
        self.pixels(3.0, 2.0)
    }

    /// The longest gap that anything in line is taken across, however small.
    pub(super) fn crack(self) -> f64 {
        self.pixels(10.0, 5.0)
    }

    /// The least width that tells a far dash from dust.
    pub(super) fn thinnest_dash(self) -> f64 {
        self.pixels(3.0, 3.0)
    }

    /// The longest gap between dashes.
    pub(super) fn longest_gap(self) -> f64 {
        self.pixels(480.0, 0.0)
    }

    /// The least width beside a lane that should be mostly clear.
    pub(super) fn flank(self) -> f64 {
        self.pixels(12.0, 6.0)
    }

    /// Whether a span is a mark across a line of this width, such as a stop line.
    pub(super) fn is_crossbar(self, span_width: f64, line_width: f64) -> bool {
        span_width > 3.0 * line_width + self.pixels(40.0, 10.0)
    }

    /// The sections on each side that a point is smoothed over.
    pub(super) fn smoothing(self) -> usize {
        self.pixels(4.0, 3.0) as usize
    }
}
