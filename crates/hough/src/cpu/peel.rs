//! Tells an arc of a circle from the round part of something else.
//!
//! Where a circle is hidden, its edge stops or meets another at a corner. The end of a long ellipse
//! or a rounded corner is as round, but its edge goes on smoothly and peels off the circle.

use super::edges::EdgeMap;
use super::trace::{Hit, trace};
use crate::constants::{DEPARTURE, KINK, LEAST_MISS, OVERSHOOT, RAYS};
use crate::outline::Fit;

/// Whether the arcs' edge leaves the outline without a corner.
pub(super) fn peels_off(edges: &EdgeMap, fit: &Fit) -> bool {
    let radius = fit.outline.radius;
    let departure = fit.outline.tolerance() + DEPARTURE * radius;
    let trace = trace(edges, &fit.outline, 0, RAYS, OVERSHOOT * departure);
    let gone = trace.rays_where(|_, hit| hit.miss.abs() > departure);
    let joined_to_next = trace.rays_where(|ray, hit| {
        trace.hits[((ray + 1) % RAYS) as usize].is_some_and(|next| is_smooth(hit, &next, radius))
    });

    let follow = |rays: u64, _| {
        rays | (rays & joined_to_next).rotate_left(1) | (rays.rotate_right(1) & joined_to_next)
    };
    (0..RAYS / 4).fold(fit.arcs & !gone, follow) & gone != 0
}

fn is_smooth(hit: &Hit, next: &Hit, radius: f32) -> bool {
    let angle = hit.angle_to(next);
    let rise = -0.5 * (hit.turn + next.turn) * (radius + 0.5 * (hit.miss + next.miss)) * angle;
    hit.has_sign == next.has_sign
        && (next.turn - hit.turn).abs() < angle.abs() + KINK
        && (next.miss - hit.miss - rise).abs() < LEAST_MISS
}
