//! The steps of a detection that each device does in its own way.

use gpuvision_cuda::{Gpu, Result, View};

use crate::listing::Listing;
use crate::noise::Threshold;
use crate::outline::{Centre, Fit, Outline};
use crate::pyramid::{Band, Size};

/// What a device does. Each step is defined by its result, and its data stays on the device.
/// A list is in no particular order.
///
/// A GPU takes several frames of one size at once, and the CPU one.
pub(crate) trait Steps {
    type Picture<'a>;
    type Pyramid<'a>;
    type Edges;
    type List<T>;

    fn gpu(&self) -> Option<&Gpu>;

    fn load<'a>(&self, frames: &'a [View]) -> Result<Self::Picture<'a>>;

    /// The picture as floats at each of these sizes. A sample that is not finite becomes the mean
    /// of its finite neighbours, if most are.
    fn shrink<'a>(&self, picture: Self::Picture<'a>, sizes: &[Size]) -> Result<Self::Pyramid<'a>>;

    /// For each level of each frame in turn, a histogram of the power of a lattice of gradients.
    fn gradients(&self, pyramid: &Self::Pyramid<'_>) -> Result<Vec<u32>>;

    /// The ridges of each level's gradient whose power reaches its threshold. Those are in the
    /// histograms' order.
    fn edges(&self, pyramid: Self::Pyramid<'_>, thresholds: &[Threshold]) -> Result<Self::Edges>;

    /// The edges for the host. Those that cannot lie in a chain may be left out.
    fn list(&self, edges: Self::Edges) -> Result<Listing>;

    /// The peaks of each band's votes, which the edges cast along their normals.
    fn centres(&self, edges: &Self::Edges, bands: &[Band]) -> Result<Self::List<Centre>>;

    /// The circles around each centre on which many edges point at it.
    fn radii(
        &self,
        edges: &Self::Edges,
        bands: &[Band],
        centres: Self::List<Centre>,
    ) -> Result<Self::List<Outline>>;

    /// Each frame's as one list.
    fn upload_proposals(&self, proposals: Vec<Vec<Outline>>) -> Result<Self::List<Outline>>;

    /// Each frame's proposals that prove to be round, each fitted at the finest level that shows
    /// it.
    fn fit(&self, edges: &Self::Edges, proposals: Self::List<Outline>) -> Result<Vec<Vec<Fit>>>;
}
