//! The Gaussian's weights. They are computed here for both devices, whose `exp` differ.

use crate::Error;
use gpuvision_regions::lattice::Axis;

const CUT_OFF_SIGMAS: f64 = 4.0;

/// One axis of the filter.
pub(crate) struct Gaussian {
    pub(crate) axis: Axis,
    /// From the centre outward. With their mirror image they sum to 1.
    pub(crate) weights: Vec<f64>,
}

/// How many voxels the filter reaches, where sigma is so many.
pub(crate) fn radius(voxels: f64) -> u64 {
    (CUT_OFF_SIGMAS * voxels + 0.5) as u64
}

/// The passes of a smoothing by `sigma`: none along an axis where it would change nothing.
pub(crate) fn passes(axes: [Axis; 3], sigma: f64) -> Result<Vec<Gaussian>, Error> {
    let longest = axes.iter().map(|axis| axis.length).max().unwrap_or(1);
    let mut passes = Vec::new();
    for axis in axes.into_iter().filter(|axis| axis.length > 1) {
        let voxels = sigma / axis.spacing;
        if voxels > f64::from(longest) {
            return Err(Error::Invalid(format!(
                "`sigma={sigma}` is {voxels:.0} voxels at a spacing of {}, more than the whole volume",
                axis.spacing
            )));
        }
        let radius = radius(voxels);
        if radius > 0 {
            let bell: Vec<f64> =
                (0..=radius).map(|step| (-0.5 * (step as f64 / voxels).powi(2)).exp()).collect();
            let sum = 2.0 * bell.iter().sum::<f64>() - bell[0];
            passes
                .push(Gaussian { axis, weights: bell.iter().map(|weight| weight / sum).collect() });
        }
    }
    Ok(passes)
}
