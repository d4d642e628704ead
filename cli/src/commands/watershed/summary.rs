//! What to tell of a segmentation.

use gpuvision_interface::{as_flags, counted};
use gpuvision_watershed::{Minima, Relief};
use serde_json::json;

use super::Watershed;
use crate::job::{Done, Summary};

pub(super) fn summary(job: &Watershed, done: &Done<Watershed>) -> Summary {
    let (options, found, volume) = (&job.request.options, &done.outcome, &done.input.volume);
    let (depth, height, width) = volume.samples.dim();
    let axes = if volume.geometry.is_flat() { 2 } else { 3 };
    let (shape, spacing) = (&[width, height, depth][..axes], &volume.geometry.spacing()[..axes]);
    let in_voxels = |length: f64| joined(spacing.iter().map(|step| length / step));

    let size = joined(shape.iter().map(|&side| side as f64));
    let mut words = format!(
        "{} in {size} voxels of {}",
        counted(found.regions as usize, "region"),
        joined(spacing.iter().copied())
    );
    if options.sigma > 0.0 {
        words += &format!(", sigma {} voxels", in_voxels(options.sigma));
    }
    if let Some(threshold) = found.threshold {
        words += &format!(", threshold {}", rounded(threshold));
    }
    if let (Relief::Distance, Minima::DeeperThan(depth)) = (options.relief, options.minima) {
        words += &format!(", depth {} voxels", in_voxels(depth));
    }

    let warning = job.request.warning(found).map(|warning| as_flags(&warning));
    let misplaced = done.input.misplaced.iter().map(|path| {
        format!(
            "{} has another orientation, origin or spacing, and was applied voxel by voxel; \
             resample it if that is wrong",
            path.display()
        )
    });
    let figures = json!({
        "regions": found.regions, "shape": shape, "spacing": spacing, "threshold": found.threshold,
    });
    Summary { found: words, warnings: misplaced.chain(warning).collect(), figures }
}

fn joined(values: impl Iterator<Item = f64>) -> String {
    values.map(|value| rounded(value).to_string()).collect::<Vec<_>>().join("x")
}

/// Four significant digits, and all of a whole number's.
fn rounded(value: f64) -> f64 {
    if value.fract() == 0.0 { value } else { format!("{value:.3e}").parse().unwrap_or(value) }
}
