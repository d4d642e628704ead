//! Keeps the finds that the options ask for.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use crate::constants::RAYS;
use crate::neighbours::Neighbours;
use crate::outline::direction;
use crate::pyramid::Size;
use crate::{Circle, Concentric, Options};

/// A circle at a limit of the radii should not be lost to the error of its fit.
const RADIUS_SLACK: f64 = 0.25;

/// Centres count as one within this share of the smaller radius.
const ONE_CENTRE: f64 = 0.25;

/// An inner rim may poke out of its coin by this share of the coin's radius.
const POKING: f64 = 0.05;

/// By falling score.
pub(crate) fn filter(
    mut circles: Vec<Circle>,
    size: Size,
    radii: &RangeInclusive<f64>,
    options: &Options,
) -> Vec<Circle> {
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
    if options.outermost {
        circles = outermost(circles, size);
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

/// Drops each that lies inside a larger one.
fn outermost(circles: Vec<Circle>, size: Size) -> Vec<Circle> {
    let mut all = Neighbours::new(size, circles.len());
    circles.iter().enumerate().for_each(|(index, circle)| all.insert(circle, index));
    let mut is_inside = vec![false; circles.len()];
    for outer in &circles {
        let roomy = Circle { radius: (1.0 + POKING) * outer.radius, ..*outer };
        for index in all.within(outer, roomy.half_axes()[0]) {
            let inner = &circles[index];
            let mut outline = (0..RAYS).map(|ray| inner.point(direction(ray, RAYS).map(f64::from)));
            is_inside[index] = is_inside[index]
                || inner.radius < outer.radius && outline.all(|point| roomy.holds(point));
        }
    }
    circles.into_iter().zip(is_inside).filter(|&(_, is_inside)| !is_inside).map(|it| it.0).collect()
}
