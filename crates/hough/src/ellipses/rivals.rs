//! Settles between finds that explain the same edges, or the same thing.

use std::ops::RangeInclusive;

use super::ellipse::Ellipse;
use super::find::Find;
use super::plane::{between, length};
use super::sheet::Sheet;
use super::trace::{members, share};
use crate::constants::{RAYS, SAME_EDGE, SAME_THING};
use crate::neighbours::Neighbours;
use crate::outline::{direction, ray_direction};

/// Each find in turn, the best first, takes the edges on its outline. Those left with too few are
/// dropped.
pub(super) fn winners<'a>(
    finest: &Sheet,
    finds: &'a [Find],
    radii: &RangeInclusive<f64>,
) -> Vec<&'a Find> {
    let mut ranked: Vec<_> = finds.iter().map(|find| (find.score(), find)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let finds: Vec<_> = ranked.into_iter().map(|(_, find)| find).collect();

    let mut stays = Vec::with_capacity(finds.len());
    for (find, betters) in finds.iter().zip(betters_in_reach(finest, &finds)) {
        let mut rays = find.survey.seen;
        let holds_out = betters.into_iter().filter(|&rival| stays[rival]).all(|rival: usize| {
            rays &= !taken(find, rays, finds[rival]);
            // One that will not be reported cannot stand for the thing.
            let other = &finds[rival].ellipse;
            let is_same = || {
                radii.contains(&other.radius.into()) && overlap(&find.ellipse, other) > SAME_THING
            };
            share(rays) >= find.survey.needed && !(finest.is_loose() && is_same())
        });
        stays.push(holds_out);
    }
    finds.into_iter().zip(stays).filter_map(|(find, stays)| stays.then_some(find)).collect()
}

/// For each find, the earlier ones that it may touch. It is the larger of two that looks for the
/// other.
fn betters_in_reach(finest: &Sheet, finds: &[&Find]) -> Vec<Vec<usize>> {
    let reach = |find: &&Find| find.ellipse.half_axes()[0] + find.half_stroke;
    let reaches: Vec<_> = finds.iter().map(reach).collect();
    let centre = |index: usize| finds[index].ellipse.centre;
    let mut all = Neighbours::new(finest.level.size, finds.len());
    (0..finds.len()).for_each(|index| all.insert(&centre(index), index));

    let mut betters = vec![Vec::new(); finds.len()];
    for (own, &reach) in reaches.iter().enumerate() {
        for other in all.within(&centre(own), f64::from(2.0 * reach)) {
            let apart = length(between(centre(own), centre(other)));
            if (reaches[other], other) < (reach, own) && apart < reach + reaches[other] {
                betters[own.max(other)].push(own.min(other));
            }
        }
    }
    betters
}

/// Those of a find's rays that end on the rival's outline.
fn taken(find: &Find, rays: u64, rival: &Find) -> u64 {
    let limit =
        (find.half_stroke - rival.half_stroke).abs() + SAME_EDGE * find.pixel.max(rival.pixel);
    let is_taken = |&ray: &u32| {
        rival.ellipse.foot(find.ellipse.point(ray_direction(ray, RAYS))).miss.abs() < limit
    };
    members(rays).filter(is_taken).fold(0, |taken, ray| taken | 1 << ray)
}

/// The area that they share over that of both, from points spread evenly over the smaller.
fn overlap(one: &Ellipse, other: &Ellipse) -> f32 {
    let [small, large] =
        if one.area_over_pi() < other.area_over_pi() { [one, other] } else { [other, one] };
    let is_shared = |&seed: &u32| {
        // A sunflower: 25/64 of a turn is near the golden angle.
        let reach = ((seed as f32 + 0.5) / RAYS as f32).sqrt();
        large.holds(small.point(direction(25 * seed % RAYS, RAYS).map(|part| reach * part)))
    };
    let shared = small.area_over_pi() * (0..RAYS).filter(is_shared).count() as f32 / RAYS as f32;
    shared / (small.area_over_pi() + large.area_over_pi() - shared)
}
