//! What lanes to give, and at which rows.

use std::num::NonZeroU32;
use std::ops::RangeInclusive;

/// Which lanes to give, and where.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LaneOptions {
    /// The width and height of the camera frame to scale lanes to. By default, the mask's.
    pub frame_size: Option<[NonZeroU32; 2]>,
    /// The rows of the frame to sample. By default, all.
    pub rows: Option<RangeInclusive<u32>>,
    /// The distance between sampled rows. By default, 10.
    pub row_step: NonZeroU32,
    /// Carry each lane straight on to the frame's bottom or side, and up as far as any lane goes.
    pub extend: bool,
    /// Keep only this many lanes on each side of the car: those that would pass it most closely.
    /// A scrap just beside a lane with over twice its paint is dropped, and does not count.
    pub nearest: Option<usize>,
    /// Of the others, keep only this many: those with the greatest length of paint.
    pub max_lanes: Option<usize>,
}

impl Default for LaneOptions {
    fn default() -> Self {
        let row_step = const { NonZeroU32::new(10).unwrap() };
        Self {
            frame_size: None,
            rows: None,
            row_step,
            extend: false,
            nearest: None,
            max_lanes: None,
        }
    }
}

/// Why lanes could not be given.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LaneError {
    /// The mask was labelled without [`Options::runs`](crate::Options::runs).
    #[error("lanes need a labelling with its runs")]
    NoRuns,
    /// [`LaneOptions::rows`] is empty or leaves the frame.
    #[error("rows {first} to {last} do not lie in the frame, whose rows are 0 to {}", height - 1)]
    #[non_exhaustive]
    Rows {
        /// The first row asked for.
        first: u32,
        /// The last row asked for.
        last: u32,
        /// The frame's height.
        height: u32,
    },
}
