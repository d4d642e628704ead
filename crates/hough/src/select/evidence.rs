//! Accepts a fit by how much of it is seen, and by how seldom chance would show as much.

use std::cmp::Ordering;
use std::f64::consts::TAU;

use crate::level::{self, INDEPENDENT_PIXELS, Level, SMOOTHING_VARIANCE};
use crate::outline::{Fit, RAYS};
use crate::{Circle, Polarity, pyramid};

/// The chance that a gradient at random points along a radius, either way, within the tolerance.
const CHANCE_ALIGNED: f64 = 1.0 / 8.0;

/// The roughest and the longest outlines that are accepted each lose a sixth of their score.
const ROUGHNESS_COST: f32 = 0.8;
const ELONGATION_COST: f32 = 2.0;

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
        let power = level.power_of(fit.strength);
        let evidence = evidence(fit, level, power);

        let [x, y] = level::in_picture(levels, &outline);
        let radius = f64::from(outline.radius);
        let flaws = ROUGHNESS_COST * fit.roughness + ELONGATION_COST * outline.elongation();
        let circle = Circle {
            x,
            y,
            radius: scale * (radius + SMOOTHING_VARIANCE / (2.0 * radius)),
            score: coverage * f64::from(1.0 - flaws).max(0.0),
            coverage,
            polarity: if outline.sign > 0.0 { Polarity::Dark } else { Polarity::Bright },
            stretch: [0.0; 2],
        };
        let claim = evidence * f64::from(1.0 - 2.0 * flaws);
        (shows_its_shape(fit) && coverage >= min_coverage && level::is_meaningful(evidence))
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

fn evidence(fit: &Fit, level: &Level, power: f32) -> f64 {
    let radius = f64::from(fit.outline.radius);
    let trials = TAU * radius / INDEPENDENT_PIXELS * f64::from(fit.framed) / f64::from(RAYS);
    let seen = (f64::from(fit.arcs.count_ones()) / f64::from(fit.framed)).min(1.0);
    let chance = CHANCE_ALIGNED * level.gradients.share_above(power);
    level::evidence(trials, seen, chance, level.size.pixels() as f64 * radius)
}
