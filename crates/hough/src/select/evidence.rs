//! Accepts a fit by how much of it is seen, and by how seldom chance would show as much.

use std::cmp::Ordering;
use std::f64::consts::{PI, TAU};

use crate::constants::{
    CIRCLE_GRADIENTS, CLEAR_STRENGTH, LEAST_COARSE_RADIUS, LEAST_SEEN, MAX_ELONGATION,
    MAX_ROUGHNESS, PROVEN_RADIUS, RAYS, TURN_TOLERANCE, WHOLE,
};
use crate::level::{self, INDEPENDENT_PIXELS, Level, SMOOTHING_VARIANCE};
use crate::outline::Fit;
use crate::{Circle, Polarity, pyramid};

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
        // The roughest and the longest outlines that are accepted each lose a sixth.
        let flaws = (fit.roughness / MAX_ROUGHNESS + outline.elongation() / MAX_ELONGATION) / 6.0;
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
        let is_shown = shows_its_shape(fit) && !level.shows_only_shading(outline.level);
        (is_shown && coverage >= min_coverage && level::is_meaningful(evidence)).then_some(Self {
            circle,
            fit,
            scale,
            power,
            min_coverage,
            claim,
        })
    }

    /// The strongest claim first. Ties go by the fit's bytes, so the order of the list cannot
    /// matter.
    pub(super) fn by_claim(&self, other: &Self) -> Ordering {
        let by_bytes = || bytemuck::bytes_of(self.fit).cmp(bytemuck::bytes_of(other.fit));
        other.claim.total_cmp(&self.claim).then_with(by_bytes)
    }
}

/// Whether a polygon or a blob would have looked different. A small one is round on a coarse level,
/// unless its edges are so strong that a finer level would have overruled it. Among faint edges, a
/// slight ellipse is as likely to be one of those.
fn shows_its_shape(&Fit { outline, strength, .. }: &Fit) -> bool {
    let least_radius = [0.0, LEAST_COARSE_RADIUS, PROVEN_RADIUS][outline.level.min(2) as usize];
    let clear = CLEAR_STRENGTH as f32;
    (outline.radius >= least_radius || strength >= 2.0 * clear)
        && (strength >= clear || outline.elongation() <= 0.5 * MAX_ELONGATION)
}

/// A third of what the frame leaves. It is more for a small circle, as blur rounds every corner
/// into a short arc. It is half unless two thirds of the arcs are seen to curve, since the sides of
/// a polygon around a circle follow it for up to that much.
fn coverage_needed(fit: &Fit) -> f64 {
    let (framed, whole) = (f64::from(fit.framed) / f64::from(RAYS), f64::from(WHOLE));
    let arc =
        f64::from(CIRCLE_GRADIENTS) * INDEPENDENT_PIXELS / (TAU * f64::from(fit.outline.radius));
    let curves = 3 * fit.curving >= 2 * fit.arcs.count_ones();
    let share = if curves { f64::from(LEAST_SEEN) * framed } else { (whole * framed).min(0.5) };
    share.max(arc.min(whole * framed.max(whole)))
}

fn evidence(fit: &Fit, level: &Level, power: f32) -> f64 {
    let radius = f64::from(fit.outline.radius);
    let trials = TAU * radius / INDEPENDENT_PIXELS * f64::from(fit.framed) / f64::from(RAYS);
    let seen = (f64::from(fit.arcs.count_ones()) / f64::from(fit.framed)).min(1.0);
    // A gradient at random may point either way along a radius.
    let aligned = 2.0 * f64::from(TURN_TOLERANCE) / PI;
    let chance = aligned * level.gradients.share_above(power);
    level::evidence(trials, seen, chance, level.size.pixels() as f64 * radius)
}
