//! Accepts a fit by how much of it is seen, and by how seldom chance would show as much.

use std::cmp::Ordering;
use std::f64::consts::TAU;

use crate::noise::{Gradients, Threshold};
use crate::outline::{Fit, RAYS};
use crate::pyramid::{self, Size};
use crate::{Circle, Polarity};

/// Gradients this far apart along an edge are taken as independent: the filter's width.
const INDEPENDENT_PIXELS: f64 = 4.0;

/// The chance that a gradient at random points along a radius, either way, within the tolerance.
const CHANCE_ALIGNED: f64 = 1.0 / 8.0;

/// How many circles chance may give a level.
const MAX_FALSE_ALARMS: f64 = 0.01;

/// Smoothing by this variance moves the edge of a disc inwards by `variance / 2r`.
const SMOOTHING_VARIANCE: f64 = 1.2;

/// The roughest and the longest outlines that are accepted each lose a sixth of their score.
const ROUGHNESS_COST: f32 = 0.8;
const ELONGATION_COST: f32 = 2.0;

/// What is known of a level of the pyramid.
pub(crate) struct Level {
    pub(crate) size: Size,
    pub(crate) gradients: Gradients,
    pub(crate) threshold: Threshold,
}

/// A circle that would be returned if it had no rivals.
pub(super) struct Candidate<'a> {
    pub(super) circle: Circle,
    pub(super) fit: &'a Fit,
    /// The picture's pixels to one of the fit's.
    pub(super) scale: f64,
    /// The power of its edges.
    pub(super) power: f32,
    /// The coverage that it needs.
    pub(super) min_coverage: f64,
    /// Its evidence, less for its flaws: an exact arc goes before a loose fit around two discs.
    claim: f64,
}

impl<'a> Candidate<'a> {
    pub(super) fn accept(
        fit: &'a Fit,
        levels: &[Level],
        min_coverage: Option<f64>,
    ) -> Option<Self> {
        let (outline, coverage) = (fit.outline, f64::from(fit.coverage()));
        let (level, scale) = (&levels[outline.level as usize], pyramid::scale(outline.level));
        let min_coverage = min_coverage.unwrap_or_else(|| coverage_needed(fit));
        let power = level.threshold.power * ((fit.strength - 1.0) / 8.0).exp2();
        let evidence = evidence(fit, level, power);

        let (to, from) = (levels[0].size.middle(), level.size.middle());
        let place = |axis: usize, at: f32| {
            f64::from(to[axis]) + scale * (f64::from(at) - f64::from(from[axis]))
        };
        let radius = f64::from(outline.radius);
        let flaws = ROUGHNESS_COST * fit.roughness + ELONGATION_COST * outline.elongation();
        let circle = Circle {
            x: place(0, outline.x),
            y: place(1, outline.y),
            radius: scale * (radius + SMOOTHING_VARIANCE / (2.0 * radius)),
            score: coverage * f64::from(1.0 - flaws).max(0.0),
            coverage,
            polarity: if outline.sign > 0.0 { Polarity::Dark } else { Polarity::Bright },
        };
        let claim = evidence * f64::from(1.0 - 2.0 * flaws);
        (shows_its_shape(fit) && coverage >= min_coverage && evidence > -MAX_FALSE_ALARMS.ln())
            .then_some(Self { circle, fit, scale, power, min_coverage, claim })
    }

    /// The strongest claim first. Ties go by the fit's bytes, so the order of the list cannot
    /// matter.
    pub(super) fn by_claim(&self, other: &Self) -> Ordering {
        let by_bytes = || bytemuck::bytes_of(self.fit).cmp(bytemuck::bytes_of(other.fit));
        other.claim.total_cmp(&self.claim).then_with(by_bytes)
    }
}

/// Whether a polygon or a blob would have looked different. A small one is round on a coarse level,
/// and among faint edges a slight ellipse is as likely to be one of those.
fn shows_its_shape(fit: &Fit) -> bool {
    const LEAST_RADII: [f32; 4] = [0.0, 4.5, 7.0, 8.0];
    /// Seven deviations of the noise, and half the elongation that a clear outline may have.
    const FAINT_STRENGTH: f32 = 20.0;
    const FAINT_ELONGATION: f32 = 0.045;

    fit.outline.radius >= LEAST_RADII[(fit.outline.level as usize).min(LEAST_RADII.len() - 1)]
        && (fit.strength >= FAINT_STRENGTH || fit.outline.elongation() <= FAINT_ELONGATION)
}

/// A third of what the frame leaves. It is more for a small circle, as blur rounds every corner
/// into a short arc. It is half unless two thirds of the arcs are seen to curve, since the sides of a
/// polygon around a circle follow it for up to that much.
fn coverage_needed(fit: &Fit) -> f64 {
    /// Seven independent gradients: two more than an outline has unknowns.
    const ARC_PIXELS: f64 = 7.0 * INDEPENDENT_PIXELS;
    const NEARLY_WHOLE: f64 = 0.85;
    const MOSTLY_FRAMED: f64 = 0.75;

    let framed = f64::from(fit.framed) / f64::from(RAYS);
    let arc = ARC_PIXELS / (TAU * f64::from(fit.outline.radius));
    let curves = 3 * fit.curving >= 2 * fit.arcs.count_ones();
    let share = if curves { framed / 3.0 } else { 0.5 };
    share.max(arc.min(NEARLY_WHOLE * framed.max(MOSTLY_FRAMED)))
}

/// Minus the logarithm of the number of false alarms (Desolneux, Moisan and Morel): of all the
/// circles that the level could hold, how many would have as many gradients this strong and aligned
/// if they fell at random?
fn evidence(fit: &Fit, level: &Level, power: f32) -> f64 {
    let radius = f64::from(fit.outline.radius);
    let trials = TAU * radius / INDEPENDENT_PIXELS * f64::from(fit.framed) / f64::from(RAYS);
    let seen = (f64::from(fit.arcs.count_ones()) / f64::from(fit.framed)).min(1.0);
    let chance = CHANCE_ALIGNED * level.gradients.share_above(power);
    // Chernoff's bound on the binomial tail.
    let surprise =
        |seen: f64, chance: f64| if seen > 0.0 { seen * (seen / chance).ln() } else { 0.0 };
    let divergence = surprise(seen, chance) + surprise(1.0 - seen, 1.0 - chance);
    trials * divergence - (level.size.pixels() as f64 * radius).ln()
}
