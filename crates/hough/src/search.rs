//! The order of a detection's steps.

use gpuvision_cuda::{Result, Stopwatch, Timings, View};
use gpuvision_samples::{Rect, is_picture};
use rayon::prelude::*;

use crate::filter::filter;
use crate::level::Level;
use crate::noise::{self, BINS, Gradients};
use crate::pyramid::{self, Size};
use crate::steps::Steps;
use crate::{Circle, Error, Options, circles, ellipses};

/// Votes are cast in 1/256 pixel, in 32 bits.
const MAX_SIDE: usize = 1 << 22;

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
    let found = if options.takes_votes() {
        circles::find(steps, &edges, &levels, &bands, max_radius, options.min_coverage)?
    } else {
        ellipses::find(&steps.list(edges)?, &levels, &radii, options)
    };
    Ok(found.into_par_iter().map(|found| filter(found, size, &radii, options)).collect())
}

/// The circles of one picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Detection {
    /// The circles, by falling score.
    pub circles: Vec<Circle>,
    /// Where the time went. Computing ends with the circles on the host.
    pub timings: Timings,
}
