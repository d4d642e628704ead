//! What to segment, and how.

use gpuvision_interface::{Mistake, is_length, require};
use gpuvision_regions::Frame;
use gpuvision_samples::{MAX_POINTS, Samples};

use crate::{Connectivity, Error, View};

/// A volume and what comes with it, all indexed `(z, y, x)`. A picture is a volume of one slice.
#[derive(Debug)]
#[non_exhaustive]
pub struct Volume<'a, Array = Samples> {
    /// The samples as stored. NaN is background.
    pub samples: &'a Array,
    /// A voxel's value is its sample times this, plus [`Self::intercept`].
    pub slope: f64,
    /// See [`Self::slope`].
    pub intercept: f64,
    /// A voxel's size along x, y and z, in the unit of all lengths.
    pub spacing: [f64; 3],
    /// Voxels where this is 0 or NaN are background.
    pub mask: Option<&'a Array>,
    /// Flood from these labels, which are kept, and not from minima. 0 is no marker.
    pub markers: Option<&'a Array>,
}

impl<Array> Clone for Volume<'_, Array> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Array> Copy for Volume<'_, Array> {}

impl<'a, Array> Volume<'a, Array> {
    fn plain(samples: &'a Array) -> Self {
        Self { samples, slope: 1.0, intercept: 0.0, spacing: [1.0; 3], mask: None, markers: None }
    }
}

impl<'a> Volume<'a> {
    /// Unscaled samples with a spacing of 1, no mask and no markers.
    pub fn new(samples: &'a Samples) -> Self {
        Self::plain(samples)
    }
}

impl<'a, 'b> Volume<'a, View<'b>> {
    /// As [`Volume::new`], for [`Segmenter::run_view`](crate::Segmenter::run_view).
    pub fn of_view(samples: &'a View<'b>) -> Self {
        Self::plain(samples)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let (depth, height, width) = self.samples.dim();
        require(
            (1..=MAX_POINTS).contains(&((depth * height * width) as u64)),
            "a volume has 1 to 2^32 - 1 voxels",
        )?;
        let other_shape = |companion: Option<&View>| {
            let (z, y, x) =
                companion.map(View::dim).filter(|&dim| dim != (depth, height, width))?;
            Some(format!(
                "it is {x}x{y}x{z} and the volume {width}x{height}x{depth}; resample one to the other's grid"
            ))
        };
        other_shape(self.mask)
            .map(Error::Mask)
            .or(other_shape(self.markers).map(Error::Markers))
            .map_or(Ok(()), Err)?;
        Frame::check_spacing(&self.spacing)?;
        Ok(require(
            self.slope.is_normal() && self.intercept.is_finite(),
            "the slope and the intercept must be finite, and the slope not 0",
        )?)
    }
}

/// Where the foreground ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Threshold {
    /// At this value.
    Value(f64),
    /// Where Otsu's method parts the smoothed values inside the mask.
    Otsu,
}

/// What is flooded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relief {
    /// The values.
    #[default]
    Intensity,
    /// Their negative.
    Inverted,
    /// The magnitude of their gradient.
    Gradient,
    /// Minus the Euclidean distance to the background. With no mask or threshold it takes Otsu's.
    Distance,
}

/// The regional minima to flood from, when there are no markers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Minima {
    /// Every one.
    #[default]
    All,
    /// Those whose pass to an equal or lower one is more than this far above them.
    DeeperThan(f64),
    /// This many of the deepest, or the lowest of each piece of foreground if those are more.
    Deepest(u32),
}

/// The steps of a segmentation, in their order. The default floods the values from every minimum.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Find blob-like objects and part those that touch, with no number given. It chooses
    /// [`Self::sigma`], [`Self::dark`], [`Self::relief`] and [`Self::min_voxels`] in place of these,
    /// fills dim holes, and chooses [`Self::threshold`] and [`Self::minima`] if those are the defaults.
    pub auto: Option<Auto>,
    /// The standard deviation of a Gaussian smoothing, as a length; 0 for none.
    pub sigma: f64,
    /// Only values above this are foreground.
    pub threshold: Option<Threshold>,
    /// The foreground is at or below the threshold instead.
    pub dark: bool,
    /// Background that no path of face neighbours joins to the border becomes foreground.
    pub fill_holes: bool,
    /// What is flooded.
    pub relief: Relief,
    /// Where the flood starts, if the volume has no markers.
    pub minima: Minima,
    /// Which voxels are neighbours.
    pub connectivity: Connectivity,
    /// Smaller regions join the neighbour across their lowest pass, or vanish if they have none.
    pub min_voxels: u32,
    /// Drop the regions that touch the volume's faces.
    pub clear_border: bool,
    /// Set to 0 each voxel that has a neighbour with a higher label. A region that would vanish
    /// keeps one voxel of its marker or minimum, and its neighbours give way.
    pub lines: bool,
    /// Also measure each region.
    pub measure: bool,
}

impl Options {
    /// The distance needs a foreground.
    pub(crate) fn effective_threshold(&self, has_mask: bool) -> Option<Threshold> {
        self.threshold.or((self.relief == Relief::Distance && !has_mask).then_some(Threshold::Otsu))
    }

    /// Refuses what no step could make sense of.
    pub(crate) fn check(&self, has_markers: bool) -> Result<(), Mistake> {
        let sigma = self.auto.and_then(|auto| auto.sigma).unwrap_or(self.sigma);
        require(is_length(sigma), "`sigma` must be 0 or more")?;
        require(
            !matches!(self.threshold, Some(Threshold::Value(value)) if value.is_nan()),
            "`threshold` is not a number",
        )?;
        require(
            !has_markers || self.minima == Minima::All,
            "a flood starts from `markers`, or from minima by `depth` or `regions`, not both",
        )?;
        match self.minima {
            Minima::All => Ok(()),
            Minima::DeeperThan(depth) => require(is_length(depth), "`depth` must be 0 or more"),
            Minima::Deepest(count) => require(count > 0, "`regions` must be 1 or more"),
        }
    }
}

/// The choices that [`Options::auto`] is not to make.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Auto {
    /// [`Options::dark`].
    pub dark: Option<bool>,
    /// [`Options::sigma`].
    pub sigma: Option<f64>,
    /// [`Options::relief`], which is otherwise the distance.
    pub relief: Option<Relief>,
    /// [`Options::min_voxels`].
    pub min_voxels: Option<u32>,
}
