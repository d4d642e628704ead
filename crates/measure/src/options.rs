//! What to measure.

use gpuvision_regions::Frame;
use gpuvision_samples::MAX_POINTS;

use crate::{Error, View};

/// Labels and what comes with them, all indexed `(z, y, x)`. A picture is a volume of one slice.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Labelled<'a> {
    /// Whole numbers from 0, the background, to 2^32 - 1, in any type.
    pub labels: &'a View<'a>,
    /// The images whose values are measured in each region.
    pub channels: &'a [Channel<'a>],
    /// A voxel's size along x, y and z, in the unit of all lengths.
    pub spacing: [f64; 3],
    /// The rows of the affine map from voxel indices `(x, y, z, 1)` to the world, if there is one.
    pub to_world: Option<[[f64; 4]; 3]>,
}

/// One value for each voxel. NaN is left out.
#[derive(Clone)]
#[non_exhaustive]
pub struct Channel<'a> {
    /// The samples as stored.
    pub samples: View<'a>,
    /// A voxel's value is its sample times this, plus [`Self::intercept`].
    pub slope: f64,
    /// See [`Self::slope`].
    pub intercept: f64,
}

impl<'a> Channel<'a> {
    /// Unscaled samples.
    pub fn new(samples: View<'a>) -> Self {
        Self { samples, slope: 1.0, intercept: 0.0 }
    }
}

impl<'a> Labelled<'a> {
    /// Labels with a spacing of 1, no image and no place in the world.
    pub fn new(labels: &'a View<'a>) -> Self {
        Self { labels, channels: &[], spacing: [1.0; 3], to_world: None }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let dim @ (depth, height, width) = self.labels.dim();
        if !(1..=MAX_POINTS).contains(&((depth * height * width) as u64)) {
            return Err(Error::Labels("there must be 1 to 2^32 - 1 voxels".to_owned()));
        }
        if let Some(index) = self.channels.iter().position(|it| it.samples.dim() != dim) {
            let (z, y, x) = self.channels[index].samples.dim();
            let sizes = format!("it is {x}x{y}x{z} and the labels {width}x{height}x{depth}");
            return Err(Error::Channel(index, sizes + "; resample one to the other's grid"));
        }
        Ok(Frame::check_spacing(&self.spacing)?)
    }
}

/// Which tables and columns to make. Only what they need is computed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The regions' columns after `label`, in their order. By default, all.
    pub columns: Option<Vec<String>>,
    /// Also make the table of contacts.
    pub contacts: bool,
}
