//! From fitted outlines to the circles that are returned. The lists are short, so the host does
//! this.

mod evidence;
mod neighbours;
mod rivals;

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use rayon::prelude::*;

use self::evidence::Candidate;
pub(crate) use self::evidence::Level;
use self::neighbours::Neighbours;
use crate::outline::Fit;
use crate::pyramid::Size;
use crate::{Circle, Concentric, Options};

/// A circle at a limit of the radii should not be lost to the error of its fit.
const RADIUS_SLACK: f64 = 0.25;

/// Centres count as one within this share of the smaller radius.
const ONE_CENTRE: f64 = 0.25;

pub(crate) fn select(
    fits: &[Fit],
    levels: &[Level],
    radii: &RangeInclusive<f64>,
    options: &Options,
) -> Vec<Circle> {
    let size = levels[0].size;
    let accept = |fit| Candidate::accept(fit, levels, options.min_coverage);
    let mut candidates: Vec<_> = fits.par_iter().with_min_len(1024).filter_map(accept).collect();
    candidates.par_sort_unstable_by(Candidate::by_claim);
    let mut circles = rivals::pair_rings(&rivals::share_out_edges(&candidates, size), size);

    let radii = radii.start() - RADIUS_SLACK..=radii.end() + RADIUS_SLACK;
    circles.retain(|circle| {
        radii.contains(&circle.radius)
            && circle.score >= options.min_score
            && options.polarity.is_none_or(|polarity| polarity == circle.polarity)
    });
    if options.concentric != Concentric::All {
        circles.sort_by(|a, b| match options.concentric {
            Concentric::Outer => b.radius.total_cmp(&a.radius),
            Concentric::Inner => a.radius.total_cmp(&b.radius),
            _ => by_score(a, b),
        });
        let one_centre = |radius: f64| (ONE_CENTRE * radius).max(2.0);
        circles = thin_out(circles, size, one_centre);
    }
    circles.sort_by(by_score);
    if options.min_distance > 0.0 {
        circles = thin_out(circles, size, |_| options.min_distance);
    }
    circles.truncate(options.max_circles.unwrap_or(usize::MAX));
    circles
}

fn by_score(a: &Circle, b: &Circle) -> Ordering {
    b.score.total_cmp(&a.score)
}

/// Drops each circle whose centre is too near that of an earlier one that stays: nearer than the
/// `distance` for the smaller of their radii.
fn thin_out(mut circles: Vec<Circle>, size: Size, distance: impl Fn(f64) -> f64) -> Vec<Circle> {
    let mut kept = Neighbours::<Circle>::new(size, circles.len());
    circles.retain(|circle| {
        let is_alone = kept
            .within(circle, distance(circle.radius))
            .all(|other| circle.distance_to(other.x, other.y) >= distance(other.radius));
        if is_alone {
            kept.insert(circle, *circle);
        }
        is_alone
    });
    circles
}
