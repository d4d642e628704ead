//! What to label, and what to return.

use crate::{Foreground, Rect, Value};

/// Which pixels touch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Connectivity {
    /// Those that share a side.
    Four,
    /// Those that share a side or a corner.
    #[default]
    Eight,
}

/// What to label, and what to return.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Which values are foreground.
    pub foreground: Foreground,
    /// Other values that are not.
    pub ignored: Vec<Value>,
    /// Only pixels of equal value join.
    pub by_value: bool,
    /// Which pixels touch.
    pub connectivity: Connectivity,
    /// Label this rectangle only. Coordinates stay those of the whole mask.
    pub roi: Option<Rect>,
    /// Drop the components with fewer pixels.
    pub min_area: u32,
    /// Drop the components whose box is shorter than this both ways.
    pub min_extent: u32,
    /// Also return the runs, which outlines and lanes are made from.
    pub runs: bool,
    /// Also return the label image.
    pub labels: bool,
    /// Leave [`Labeling::components`](crate::Labeling::components) empty, which saves the time of
    /// measuring them. It does nothing with [`Self::runs`].
    pub skip_components: bool,
}
