//! What a run gives, and what it tells on its way.

use gpuvision_cuda::{DeviceArray, DeviceError, Timings};
use ndarray::Array3;

use crate::choices::Choices;
use crate::region::Measurements;

/// The regions of one volume.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Segmentation<Labels = Array3<u32>> {
    /// Each voxel's label, indexed `(z, y, x)`: 0 for none, else its marker's or 1 to
    /// [`Self::regions`].
    pub labels: Labels,
    /// The number of regions.
    pub regions: u32,
    /// The highest label.
    pub greatest_label: u32,
    /// The number of minima or marker labels that were flooded from, before the clean-up.
    pub sources: u32,
    /// Each region by rising label, if [`Options::measure`](crate::Options::measure) is set.
    pub measurements: Option<Vec<Measurements>>,
    /// The threshold that made the foreground, if one did.
    pub threshold: Option<f64>,
    /// What [`Options::auto`](crate::Options::auto) chose, if it is set.
    pub choices: Option<Choices>,
    /// Where the time went.
    pub timings: Timings,
}

impl Segmentation<DeviceArray<u32>> {
    /// The same with the labels on the host.
    pub fn download(self) -> Result<Segmentation, DeviceError> {
        let Self {
            labels,
            regions,
            greatest_label,
            sources,
            measurements,
            threshold,
            choices,
            mut timings,
        } = self;
        let labels = timings.downloading(|| labels.download())?;
        Ok(Segmentation {
            labels,
            regions,
            greatest_label,
            sources,
            measurements,
            threshold,
            choices,
            timings,
        })
    }
}

/// How far a run is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The stages that are done.
    pub done: u64,
    /// The number of stages.
    pub total: u64,
    /// The stage that starts now, in a word or two.
    pub stage: &'static str,
}
