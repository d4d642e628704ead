//! What to label, and what to return.

use crate::{Rect, VolumeConnectivity};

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
    /// Which voxels of a volume touch.
    pub volume_connectivity: VolumeConnectivity,
    /// Label this rectangle of a picture only. Coordinates stay those of the whole mask.
    pub roi: Option<Rect>,
    /// Drop the components with fewer pixels.
    pub min_area: u32,
    /// Drop the components whose box is shorter than this every way.
    pub min_extent: u32,
    /// Of the others, keep this many with the most pixels; among equals, the first.
    pub largest: Option<u32>,
    /// Also return a picture's runs, which outlines and lanes are made from.
    pub runs: bool,
    /// Also return the label image.
    pub labels: bool,
    /// Leave [`Labeling::components`](crate::Labeling::components) or
    /// [`Bodies::bodies`](crate::Bodies::bodies) empty, which saves the time of
    /// measuring them. It does nothing with [`Self::runs`].
    pub skip_components: bool,
}

/// A pixel's value as it is stored, without its alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A grey level, a class or a palette index. In a colour mask, that grey.
    Grey(f64),
    /// Red, green and blue.
    Colour([f64; 3]),
}

/// Which values are foreground. NaN and fully transparent pixels never are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Foreground {
    /// All but this background.
    AllBut(Value),
    /// Those at or above this threshold; a colour, by its brightest channel.
    AtLeast(f64),
}

impl Default for Foreground {
    fn default() -> Self {
        Self::AllBut(Value::Grey(0.0))
    }
}
