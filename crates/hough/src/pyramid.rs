//! The levels of the pyramid, and the radii that each one searches.

use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};

use crate::constants::{FRAME_MARGIN, LEAST_COARSE_RADIUS, REACH};

/// The radii of a level's two accumulators, and the edges that must point at a centre in each.
/// They overlap, and span more than three octaves, so a circle is proposed by a fine level if it is
/// thin or crowded, and by a coarse one if it is faint or rough.
const BANDS: [(RangeInclusive<u32>, u32); 2] = [(2..=11, 9), (10..=REACH as u32, 16)];

/// What an edge adds to the smoothed votes of a cell that it misses by half a pixel.
const VOTES_OF_AN_EDGE: u32 = 6;

/// The size of a level. Each has half the pixels of the last along both axes, and the same middle,
/// so that mirroring the picture mirrors every level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Size {
    pub(crate) width: u32,
    pub(crate) height: u32,
}

/// The radii that one accumulator gathers votes for, in its level's pixels.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Band {
    pub(crate) level: u32,
    pub(crate) min_radius: u32,
    pub(crate) max_radius: u32,
    pub(crate) min_votes: u32,
}

impl Size {
    pub(crate) fn pixels(self) -> usize {
        self.width as usize * self.height as usize
    }

    pub(crate) fn halved(self) -> Self {
        Self { width: self.width.div_ceil(2), height: self.height.div_ceil(2) }
    }

    /// The size of an accumulator for this level.
    pub(crate) fn padded(self) -> Self {
        Self { width: self.width + 2 * REACH as u32, height: self.height + 2 * REACH as u32 }
    }

    /// Whether a point lies inside, and clear of the gradients that the frame bends.
    #[inline(always)]
    pub(crate) fn frames(self, [x, y]: [f32; 2]) -> bool {
        let has =
            |place, side: u32| place >= FRAME_MARGIN && place <= (side - 1) as f32 - FRAME_MARGIN;
        has(x, self.width) && has(y, self.height)
    }

    pub(crate) fn middle(self) -> [f32; 2] {
        [self.width, self.height].map(|side| 0.5 * (side - 1) as f32)
    }
}

/// The levels that could show a circle of at most this radius, finest first.
pub(crate) fn levels(picture: Size, max_radius: f64) -> Vec<Size> {
    /// The gradient filter's, and a pixel on each side of a ridge.
    const LEAST_SIDE: u32 = 7;

    std::iter::successors(Some(picture), |size| Some(size.halved()))
        .zip(0..)
        .take_while(|&(size, level)| {
            size.width.min(size.height) >= LEAST_SIDE
                && (level == 0 || f64::from(LEAST_COARSE_RADIUS) * scale(level) <= max_radius)
        })
        .map(|(size, _)| size)
        .collect()
}

/// The picture's pixels to one of this level's.
pub(crate) fn scale(level: u32) -> f64 {
    f64::from(1_u32 << level)
}

/// The bands that hold any of these radii. They stay whole, so that limits do not move the peaks.
pub(crate) fn bands(level_count: usize, radii: &RangeInclusive<f64>) -> Vec<Band> {
    /// A ring's edges lie this far to either side of its radius.
    const MARGIN: f64 = 2.0;

    let of_level = |level| {
        BANDS.map(|(radii, edges)| Band {
            level,
            min_radius: *radii.start(),
            max_radius: *radii.end(),
            min_votes: edges * VOTES_OF_AN_EDGE,
        })
    };
    let is_wanted = |band: &Band| {
        radii.start() / scale(band.level) <= f64::from(band.max_radius) + MARGIN
            && radii.end() / scale(band.level) >= f64::from(band.min_radius) - MARGIN
    };
    (0..level_count as u32).flat_map(of_level).filter(is_wanted).collect()
}
