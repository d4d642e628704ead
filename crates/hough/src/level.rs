//! What the host knows of a level of the pyramid, and what chance would show on it.

use crate::constants::{MAX_FALSE_ALARMS, SHADING_SIDE};
use crate::noise::{Gradients, Threshold};
use crate::outline::Outline;
use crate::pyramid::{self, Size};

/// Gradients this far apart along an edge are taken as independent: the filter's width.
pub(crate) const INDEPENDENT_PIXELS: f64 = 4.0;

/// Smoothing by this variance moves the edge of a disc inwards by `variance / 2r`.
pub(crate) const SMOOTHING_VARIANCE: f64 = 1.2;

pub(crate) struct Level {
    pub(crate) size: Size,
    pub(crate) gradients: Gradients,
    pub(crate) threshold: Threshold,
}

impl Level {
    /// Whether an outline that no finer level shows is only the picture's shading.
    pub(crate) fn shows_only_shading(&self, index: u32) -> bool {
        index > 1 && self.size.width.min(self.size.height) < SHADING_SIDE
    }

    /// The power of an edge of this strength.
    pub(crate) fn power_of(&self, strength: f32) -> f32 {
        self.threshold.power * ((strength - 1.0) / 8.0).exp2()
    }
}

/// An outline's centre in the picture's pixels.
pub(crate) fn in_picture(levels: &[Level], outline: &Outline) -> [f64; 2] {
    let [to, from] = [0, outline.level as usize].map(|level| levels[level].size.middle());
    let (centre, scale) = ([outline.x, outline.y], pyramid::scale(outline.level));
    [0, 1]
        .map(|axis| f64::from(to[axis]) + scale * (f64::from(centre[axis]) - f64::from(from[axis])))
}

/// Minus the logarithm of the number of false alarms (Desolneux, Moisan and Morel): of so many
/// `outlines`, how many would succeed in the share `seen` of their `trials`, if each did by
/// `chance`?
pub(crate) fn evidence(trials: f64, seen: f64, chance: f64, outlines: f64) -> f64 {
    // Chernoff's bound on the binomial tail.
    let surprise =
        |seen: f64, chance: f64| if seen > 0.0 { seen * (seen / chance).ln() } else { 0.0 };
    trials * (surprise(seen, chance) + surprise(1.0 - seen, 1.0 - chance)) - outlines.ln()
}

pub(crate) fn is_meaningful(evidence: f64) -> bool {
    evidence > -MAX_FALSE_ALARMS.ln()
}
