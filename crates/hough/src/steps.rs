//! The steps of a detection, and their order.

use gpuvision_cuda::{Gpu, Result, Stopwatch, View};
use gpuvision_samples::{Rect, is_picture};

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
pub(crate) trait Steps {
    type Picture<'a>;
    type Pyramid<'a>;
    type Edges;
    type List<T>;

    fn gpu(&self) -> Option<&Gpu>;

    fn load<'a>(&self, picture: &'a View) -> Result<Self::Picture<'a>>;

    /// The picture as floats at each of these sizes. A sample that is not finite becomes the mean of
    /// its finite neighbours, if most are.
    fn shrink<'a>(&self, picture: Self::Picture<'a>, sizes: &[Size]) -> Result<Self::Pyramid<'a>>;

    /// For each level in turn, a histogram of the power of a lattice of gradients.
    fn gradients(&self, pyramid: &Self::Pyramid<'_>) -> Result<Vec<u32>>;

    /// The ridges of each level's gradient whose power reaches its threshold.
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

    fn upload_proposals(&self, proposals: Vec<Outline>) -> Result<Self::List<Outline>>;

    /// The proposals that prove to be round, each fitted at the finest level that shows it.
    fn fit(&self, edges: &Self::Edges, proposals: Self::List<Outline>) -> Result<Vec<Fit>>;
}

pub(crate) fn run(
    steps: &impl Steps,
    picture: &View,
    options: &Options,
) -> std::result::Result<Detection, Error> {
    options.check().map_err(|mistake| Error::Invalid(mistake.0))?;
    let (height, width, _) = picture.dim();
    if !is_picture(picture.dim()) || width.max(height) > MAX_SIDE {
        return Err(Error::Shape(picture.dim()));
    }
    let roi = Rect::of_picture(picture.dim(), options.roi)?;
    let part = picture.crop(roi);

    // A picture may be too small for any circle, but not for the radius that was asked for.
    let max_radius = options.max_radius.unwrap_or(width.max(height) as f64 / 2.0);
    if options.min_radius > max_radius.max(Options::default().min_radius) {
        return Err(Error::Invalid(
            "`min_radius` is over half the picture's longer side".to_owned(),
        ));
    }

    let mut stopwatch = Stopwatch::start(steps.gpu())?;
    let part = steps.load(&part)?;
    stopwatch.uploaded()?;

    let size = Size { width: roi.width, height: roi.height };
    let is_integer = !picture.sample_type().is_float();
    let mut circles = detect(steps, part, size, is_integer, max_radius, options)?;
    for circle in &mut circles {
        circle.x += f64::from(roi.x);
        circle.y += f64::from(roi.y);
    }
    stopwatch.computed()?;
    Ok(Detection { circles, timings: stopwatch.downloaded()? })
}

fn detect<S: Steps>(
    steps: &S,
    picture: S::Picture<'_>,
    size: Size,
    is_integer: bool,
    max_radius: f64,
    options: &Options,
) -> Result<Vec<Circle>> {
    let radii = options.min_radius..=max_radius;
    let sizes = pyramid::levels(size, max_radius);
    let bands = pyramid::bands(sizes.len(), &radii);
    if bands.is_empty() {
        return Ok(Vec::new());
    }

    let pyramid = steps.shrink(picture, &sizes)?;
    let gradients: Vec<_> = steps.gradients(&pyramid)?.chunks(BINS).map(Gradients::new).collect();
    let thresholds = noise::thresholds(&gradients, options.edge_threshold, is_integer);
    let edges = steps.edges(pyramid, &thresholds)?;
    let centres = steps.centres(&edges, &bands)?;
    let proposals = steps.radii(&edges, &bands, centres)?;
    let mut fits = steps.fit(&edges, proposals)?;

    let mut siblings = Siblings::new(max_radius);
    let mut proposals = siblings.propose(&fits);
    while !proposals.is_empty() {
        let found = steps.fit(&edges, steps.upload_proposals(proposals)?)?;
        proposals = siblings.propose(&found);
        fits.extend(found);
    }

    let levels =
        (sizes.into_iter().zip(gradients).zip(thresholds)).map(|((size, gradients), threshold)| {
            Level { size, gradients, threshold: threshold.power }
        });
    Ok(select::select(&fits, &levels.collect::<Vec<_>>(), &radii, options))
}
