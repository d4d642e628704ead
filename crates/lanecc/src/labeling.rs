//! What a picture's run gives.

use gpuvision_cuda::{DeviceArray, DeviceError, Timings};
use gpuvision_samples::Rect;
use ndarray::{Array2, Axis};

use crate::component::Component;
use crate::run::{Outlines, Run};

/// The components of one mask.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Labeling<Labels = Array2<u32>> {
    /// The number of components.
    pub count: u32,
    /// The component with label `n` is at index `n - 1`.
    pub components: Vec<Component>,
    /// Each pixel's label, 0 for the background, indexed `(y, x)`, if
    /// [`Options::labels`](crate::Options::labels) is set.
    pub labels: Option<Labels>,
    /// The share of the labelled pixels that are foreground, before any component is dropped.
    pub foreground_share: f64,
    /// Where the time went.
    pub timings: Timings,
    /// Private, since outlines and lanes rely on their order and their labels.
    pub(crate) runs: Option<Vec<Run>>,
    /// The whole mask's width and height.
    pub(crate) size: [u32; 2],
    /// The part of it that was labelled.
    pub(crate) roi: Rect,
    /// With runs by value: for each component, a number that is equal for equal values.
    pub(crate) classes: Option<Vec<u32>>,
}

impl Labeling<DeviceArray<u32>> {
    /// The same with the label image on the host.
    pub fn download(self) -> Result<Labeling, DeviceError> {
        let Self {
            count,
            components,
            labels,
            foreground_share,
            mut timings,
            runs,
            size,
            roi,
            classes,
        } = self;
        let labels = timings.downloading(|| labels.map(DeviceArray::download).transpose())?;
        let labels = labels.map(|labels| labels.remove_axis(Axis(2)));
        Ok(Labeling {
            count,
            components,
            labels,
            foreground_share,
            timings,
            runs,
            size,
            roi,
            classes,
        })
    }
}

impl<Labels> Labeling<Labels> {
    /// The components' pixels in raster order, if [`Options::runs`](crate::Options::runs) was set.
    pub fn runs(&self) -> Option<&[Run]> {
        self.runs.as_deref()
    }

    /// The components' outlines, if [`Options::runs`](crate::Options::runs) was set.
    pub fn outlines(&self) -> Option<Outlines> {
        self.runs().map(Outlines::new)
    }
}
