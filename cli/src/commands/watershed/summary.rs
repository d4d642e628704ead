//! What to tell of a segmentation.

use gpuvision_interface::{as_flags, counted};
use gpuvision_watershed::front::Request;
use gpuvision_watershed::{Choices, DeviceArray, Minima, Relief, Segmentation};
use serde_json::json;

use super::scan::Scan;
use crate::job::Summary;

pub(super) fn summary(
    request: &Request,
    scan: &Scan,
    found: &Segmentation<DeviceArray<u32>>,
) -> Summary {
    let (options, volume) = (&request.options, &scan.volume);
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
    words.extend(found.choices.map(in_words));

    let warning = request.warning(found).map(|warning| as_flags(&warning));
    let misplaced = scan.misplaced.iter().cloned();
    let mut figures = json!({
        "regions": found.regions, "shape": shape, "spacing": spacing, "threshold": found.threshold,
    });
    if let Some(Choices { dark, radius, sigma, background, threshold, depth, min_voxels, .. }) =
        found.choices
    {
        figures["auto"] = json!({
            "dark": dark, "radius": radius, "sigma": sigma, "background": background,
            "threshold": threshold, "depth": depth, "min_voxels": min_voxels,
        });
    }
    Summary { found: words, warnings: misplaced.chain(warning).collect(), figures }
}

fn in_words(choices: Choices) -> String {
    let kind = if choices.dark { "dark" } else { "bright" };
    let mut words = format!("; chose {kind} objects of radius {}", rounded(choices.radius));
    if let Some((within, height)) = choices.background.zip(choices.threshold) {
        words += &format!(
            ", at least {} from the background within {}",
            rounded(height),
            rounded(within)
        );
    }
    words += &format!(", --sigma {}", rounded(choices.sigma));
    words.extend(choices.depth.map(|depth| format!(" --depth {}", rounded(depth))));
    words + &format!(" --min-voxels {}", choices.min_voxels)
}

fn joined(values: impl Iterator<Item = f64>) -> String {
    values.map(|value| rounded(value).to_string()).collect::<Vec<_>>().join("x")
}

/// Four significant digits, and all of a whole number's.
fn rounded(value: f64) -> f64 {
    if value.fract() == 0.0 { value } else { format!("{value:.3e}").parse().unwrap_or(value) }
}
