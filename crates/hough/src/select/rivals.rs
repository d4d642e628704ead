//! Settles between circles that explain the same edges, or the two sides of one stroke.

use super::evidence::Candidate;
use crate::neighbours::Neighbours;
use crate::outline::{RAYS, direction};
use crate::pyramid::Size;
use crate::{Circle, Polarity};

/// Two outlines lie on one edge within this many of the coarser one's pixels. Opposite edges can be
/// told apart when they are nearer, as on a thin ring.
const SAME_EDGE: f64 = 1.5;
const SAME_OPPOSITE_EDGE: f64 = 1.2;

/// Uneven outlines add up to this share of the radius.
const MOST_UNEVENNESS: f64 = 0.04;

/// The sides of a ring are this many pixels apart at most: of the picture, or of a coarse level.
const WIDEST_STROKE: f64 = 5.0;
const WIDEST_COARSE_STROKE: f64 = 3.5;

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
    let needed = candidate.min_coverage.max(0.5 * candidate.circle.coverage) * f64::from(RAYS);
    let mut rays = candidate.fit.arcs;
    rivals.all(|rival| {
        rays &= !taken(candidate, rays, rival);
        f64::from(rays.count_ones()) >= needed
    })
}

/// Those of a candidate's rays that end on the rival's outline.
fn taken(candidate: &Candidate, rays: u64, rival: &Candidate) -> u64 {
    let (own, other) = (&candidate.circle, &rival.circle);
    let pixel = candidate.scale.max(rival.scale);
    let uneven = (unevenness(candidate) + unevenness(rival)).min(MOST_UNEVENNESS);
    let tolerance = match own.polarity == other.polarity {
        true => SAME_EDGE * pixel + own.radius * uneven,
        false => SAME_OPPOSITE_EDGE * pixel,
    };
    let (apart, gap) = (own.distance_to(other.x, other.y), (own.radius - other.radius).abs());
    if apart + gap < tolerance {
        return rays;
    }
    if gap - apart > tolerance {
        return 0;
    }
    let is_taken = |&ray: &u32| {
        let [dx, dy] = direction(ray, RAYS).map(|part| own.radius * f64::from(part));
        (other.distance_to(own.x + dx, own.y + dy) - other.radius).abs() < tolerance
    };
    (0..RAYS).filter(is_taken).fold(0, |taken, ray| taken | 1 << ray)
}

/// Roughly how far a candidate's edges stray from its circle, as a share of the radius.
fn unevenness(candidate: &Candidate) -> f64 {
    /// The fit's tolerance, as a share of a small radius.
    const TOLERANCE: f32 = 0.08;

    f64::from(candidate.fit.outline.elongation() + TOLERANCE * candidate.fit.roughness.sqrt())
}

/// Joins the two sides of each thin stroke into a ring. A much fainter side is only the halo that
/// sharpening leaves around a disc, and is dropped.
pub(super) fn pair_rings(candidates: &[&Candidate], size: Size) -> Vec<Circle> {
    const HALO_POWER_RATIO: f32 = 4.0;

    let mut circles: Vec<Circle> = Vec::new();
    let mut sides = Neighbours::<(usize, &Candidate)>::new(size, candidates.len());
    for &candidate in candidates {
        let own = candidate.circle;
        let other_side = sides.within(&own, SAME_EDGE * candidate.scale).find(|&(index, other)| {
            let widest =
                (WIDEST_COARSE_STROKE * candidate.scale.max(other.scale)).max(WIDEST_STROKE);
            ![own.polarity, Polarity::Ring].contains(&circles[index].polarity)
                && (own.radius - other.circle.radius).abs() < widest
        });
        match other_side {
            Some((_, other)) if other.power > HALO_POWER_RATIO * candidate.power => {}
            Some((index, other)) if candidate.power > HALO_POWER_RATIO * other.power => {
                circles[index] = own;
            }
            Some((index, other)) => circles[index] = ring(&own, &other.circle),
            None => {
                sides.insert(&own, (circles.len(), candidate));
                circles.push(own);
            }
        }
    }
    circles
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
