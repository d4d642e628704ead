//! Settles between circles that explain the same edges, or the two sides of one stroke.

use super::evidence::Candidate;
use crate::constants::{FIRST_SLACK, HALO_STRENGTH, MAX_ROUGHNESS, RAYS, SAME_EDGE, WIDEST_STROKE};
use crate::neighbours::Neighbours;
use crate::outline::{Fit, ray_direction};
use crate::pyramid::Size;
use crate::{Circle, Polarity};

/// Each candidate in turn takes the edges on its outline. Those left with too few are dropped.
pub(super) fn share_out_edges<'a>(
    candidates: &'a [Candidate<'a>],
    size: Size,
) -> Vec<&'a Candidate<'a>> {
    let (mut kept, mut owners) = (Vec::new(), Neighbours::new(size, candidates.len()));
    for candidate in candidates {
        if keeps_enough(candidate, owners.within(&candidate.circle, candidate.circle.radius)) {
            owners.insert(&candidate.circle, candidate);
            kept.push(candidate);
        }
    }
    kept
}

fn keeps_enough<'a>(
    candidate: &Candidate,
    mut rivals: impl Iterator<Item = &'a Candidate<'a>>,
) -> bool {
    // One that hops between the edges of a fine target is rough, and can spare none.
    let rough = (candidate.fit.roughness / MAX_ROUGHNESS).min(1.0);
    let needed =
        candidate.min_coverage.max(candidate.circle.coverage * f64::from(rough)) * f64::from(RAYS);
    let mut rays = candidate.fit.arcs;
    rivals.all(|rival| {
        rays &= !taken(candidate, rays, rival);
        f64::from(rays.count_ones()) >= needed
    })
}

/// Those of a candidate's rays that end on the rival's outline.
fn taken(candidate: &Candidate, rays: u64, rival: &Candidate) -> u64 {
    let (own, other) = (&candidate.circle, &rival.circle);
    let (apart, gap) = (own.distance_to(other.x, other.y), (own.radius - other.radius).abs());
    let mut tolerance = f64::from(SAME_EDGE) * candidate.scale.max(rival.scale);
    // The two sides of a thin ring can be told apart however uneven they are.
    if own.polarity == other.polarity || apart > tolerance {
        tolerance += own.radius * (unevenness(candidate) + unevenness(rival));
    }
    if apart + gap < tolerance {
        return rays;
    }
    if gap - apart > tolerance {
        return 0;
    }
    let is_taken = |&ray: &u32| {
        let [dx, dy] = ray_direction(ray, RAYS).map(|part| own.radius * f64::from(part));
        (other.distance_to(own.x + dx, own.y + dy) - other.radius).abs() < tolerance
    };
    (0..RAYS).filter(is_taken).fold(0, |taken, ray| taken | 1 << ray)
}

/// How far a candidate's edges stray from its circle, as a share of the radius, if their misses are
/// spread evenly.
fn unevenness(candidate: &Candidate) -> f64 {
    let Fit { outline, roughness, .. } = candidate.fit;
    f64::from(
        outline.elongation() + outline.tolerance() / outline.radius * (3.0 * roughness).sqrt(),
    )
}

/// Joins the two sides of each thin stroke into a ring. A much fainter side is only the halo that
/// sharpening leaves around a disc, and is dropped.
pub(super) fn pair_rings(candidates: &[&Candidate], size: Size) -> Vec<Circle> {
    let halo = (HALO_STRENGTH / 8.0).exp2();
    let mut circles: Vec<_> = candidates.iter().map(|it| Some(it.circle)).collect();
    let mut is_paired = vec![false; candidates.len()];
    for [first, second] in strokes(candidates, size) {
        if is_paired[first] || is_paired[second] {
            continue;
        }
        let (a, b) = (candidates[first], candidates[second]);
        if a.power > halo * b.power {
            (circles[second], is_paired[second]) = (None, true);
        } else if b.power > halo * a.power {
            (circles[first], is_paired[first]) = (None, true);
        } else {
            (circles[first], circles[second]) = (Some(ring(&a.circle, &b.circle)), None);
            (is_paired[first], is_paired[second]) = (true, true);
        }
    }
    circles.into_iter().flatten().collect()
}

/// The pairs that could be the sides of a stroke, the narrowest first: among close lines, each
/// side also faces one across a gap.
fn strokes(candidates: &[&Candidate], size: Size) -> impl Iterator<Item = [usize; 2]> {
    let (mut pairs, mut earlier) = (Vec::new(), Neighbours::new(size, candidates.len()));
    for (second, own) in candidates.iter().enumerate() {
        for first in earlier.within(&own.circle, f64::from(FIRST_SLACK) * own.scale) {
            let other: &Candidate = candidates[first];
            let width = (own.circle.radius - other.circle.radius).abs();
            let widest = f64::from(WIDEST_STROKE) * own.scale.max(other.scale);
            if own.circle.polarity != other.circle.polarity && width < widest {
                pairs.push((width, [first, second]));
            }
        }
        earlier.insert(&own.circle, second);
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    pairs.into_iter().map(|(_, pair)| pair)
}

fn ring(a: &Circle, b: &Circle) -> Circle {
    Circle {
        x: a.x.midpoint(b.x),
        y: a.y.midpoint(b.y),
        radius: a.radius.midpoint(b.radius),
        score: a.score.max(b.score),
        coverage: a.coverage.max(b.coverage),
        polarity: Polarity::Ring,
        ..*a
    }
}
