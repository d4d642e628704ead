//! The steps of a detection, and their order.

use gpuvision_cuda::{Gpu, Result, Stopwatch, View};
use gpuvision_samples::{Rect, is_picture};
use rayon::prelude::*;

use crate::noise::{self, BINS, Gradients, Threshold};
use crate::outline::{Centre, Fit, Outline};
use crate::pyramid::{self, Band, Size};
use crate::select::{self, Level};
use crate::siblings::Siblings;
use crate::{Circle, Detection, Error, Options};

/// Votes are cast in 1/256 pixel, in 32 bits.
const MAX_SIDE: usize = 1 << 22;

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

    /// The picture as floats at each of these sizes. A sample that is not finite becomes the mean of
    /// its finite neighbours, if most are.
    fn shrink<'a>(&self, picture: Self::Picture<'a>, sizes: &[Size]) -> Result<Self::Pyramid<'a>>;

    /// For each level of each frame in turn, a histogram of the power of a lattice of gradients.
    fn gradients(&self, pyramid: &Self::Pyramid<'_>) -> Result<Vec<u32>>;

    /// The ridges of each level's gradient whose power reaches its threshold. Those are in the
    /// histograms' order.
    fn edges(&self, pyramid: Self::Pyramid<'_>, thresholds: &[Threshold]) -> Result<Self::Edges>;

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

    /// Each frame's proposals that prove to be round, each fitted at the finest level that shows it.
    fn fit(&self, edges: &Self::Edges, proposals: Self::List<Outline>) -> Result<Vec<Vec<Fit>>>;
}

/// The frames have one type and shape.
pub(crate) fn run(
    steps: &impl Steps,
    frames: &[View],
    options: &Options,
) -> std::result::Result<Vec<Detection>, Error> {
    options.check().map_err(|mistake| Error::Invalid(mistake.0))?;
    let picture = &frames[0];
    let (height, width, _) = picture.dim();
    if !is_picture(picture.dim()) || width.max(height) > MAX_SIDE {
        return Err(Error::Shape(picture.dim()));
    }
    let roi = Rect::of_picture(picture.dim(), options.roi)?;
    let parts: Vec<_> = frames.iter().map(|frame| frame.crop(roi)).collect();

    // A picture may be too small for any circle, but not for the radius that was asked for.
    let max_radius = options.max_radius.unwrap_or(width.max(height) as f64 / 2.0);
    if options.min_radius > max_radius.max(Options::default().min_radius) {
        return Err(Error::Invalid(
            "`min_radius` is over half the picture's longer side".to_owned(),
        ));
    }

    let mut stopwatch = Stopwatch::start(steps.gpu())?;
    let parts = steps.load(&parts)?;
    stopwatch.uploaded()?;

    let size = Size { width: roi.width, height: roi.height };
    let is_integer = !picture.sample_type().is_float();
    let mut found = detect(steps, parts, size, is_integer, max_radius, options)?;
    found.resize(frames.len(), Vec::new());
    for circle in found.iter_mut().flatten() {
        circle.x += f64::from(roi.x);
        circle.y += f64::from(roi.y);
    }
    stopwatch.computed()?;
    let timings = stopwatch.downloaded()?;
    Ok(found.into_iter().map(|circles| Detection { circles, timings }).collect())
}

/// Each frame's circles, or nothing if none can hold one.
fn detect<S: Steps>(
    steps: &S,
    picture: S::Picture<'_>,
    size: Size,
    is_integer: bool,
    max_radius: f64,
    options: &Options,
) -> Result<Vec<Vec<Circle>>> {
    let radii = options.min_radius..=max_radius;
    let sizes = pyramid::levels(size, max_radius);
    let bands = pyramid::bands(sizes.len(), &radii);
    if bands.is_empty() {
        return Ok(Vec::new());
    }

    let pyramid = steps.shrink(picture, &sizes)?;
    let judge = |histograms: &[u32]| -> Vec<Level> {
        let gradients: Vec<_> = histograms.chunks(BINS).map(Gradients::new).collect();
        let thresholds = noise::thresholds(&gradients, options.edge_threshold, is_integer);
        let levels = sizes.iter().zip(gradients).zip(thresholds);
        levels.map(|((&size, gradients), threshold)| Level { size, gradients, threshold }).collect()
    };
    let levels: Vec<_> =
        steps.gradients(&pyramid)?.par_chunks(sizes.len() * BINS).map(judge).collect();
    let thresholds: Vec<_> = levels.iter().flatten().map(|level| level.threshold).collect();
    let edges = steps.edges(pyramid, &thresholds)?;
    let centres = steps.centres(&edges, &bands)?;
    let proposals = steps.radii(&edges, &bands, centres)?;
    let mut fits = steps.fit(&edges, proposals)?;

    let mut siblings: Vec<_> = fits.iter().map(|_| Siblings::new(max_radius)).collect();
    let mut propose = |found: &[Vec<Fit>]| -> Vec<_> {
        siblings
            .par_iter_mut()
            .zip(found)
            .map(|(siblings, found)| siblings.propose(found))
            .collect()
    };
    let mut proposals = propose(&fits);
    while proposals.iter().any(|of_frame| !of_frame.is_empty()) {
        let found = steps.fit(&edges, steps.upload_proposals(proposals)?)?;
        proposals = propose(&found);
        fits.iter_mut().zip(found).for_each(|(fits, found)| fits.extend(found));
    }
    Ok(fits
        .par_iter()
        .zip(&levels)
        .map(|(fits, levels)| select::select(fits, levels, &radii, options))
        .collect())
}
