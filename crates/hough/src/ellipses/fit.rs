//! Moves a proposal onto the edges near it.

use std::f32::consts::TAU;

use super::ellipse::Ellipse;
use super::plane::dot;
use super::sheet::Sheet;
use super::trace::{Search, trace};
use crate::constants::{
    LEAST_HALF_AXIS, LEAST_MISS, MAX_RAYS, MIN_WEIGHT, RAYS, SLENDEREST, USUAL_STRAY, WHOLE,
};
use crate::least_squares::{self, TERMS};

/// Each round may reach further along the edges.
const MOST_ROUNDS: usize = 5;

/// The outline at rest, if enough edges hold it.
pub(super) fn settle(sheet: &Sheet, mut ellipse: Ellipse, is_dark: bool) -> Option<Ellipse> {
    for round in 0..MOST_ROUNDS {
        // A loose proposal may be off by as much again as its edges may stray.
        let stray = if round < 2 { sheet.options.tolerance as f32 * ellipse.radius } else { 0.0 };
        let slack = if round + 1 < MOST_ROUNDS { 1.0 + stray } else { LEAST_MISS };
        let search = Search::new(sheet, &ellipse, is_dark, slack);
        let step;
        (ellipse, step) = refit(sheet, &ellipse, search, RAYS, USUAL_STRAY)?;
        if step < 0.1 * sheet.max_miss(&ellipse) {
            break;
        }
    }
    Some(ellipse)
}

/// The last fit, with a ray for every edge. Those stray by the share `stray` of what they may.
pub(super) fn polish(
    sheet: &Sheet,
    ellipse: &Ellipse,
    is_dark: bool,
    stray: f32,
) -> Option<Ellipse> {
    let search = Search::new(sheet, ellipse, is_dark, LEAST_MISS);
    Some(refit(sheet, ellipse, search, MAX_RAYS / 2, stray)?.0)
}

/// One Gauss-Newton step under Tukey's biweight, and its length.
fn refit(
    sheet: &Sheet,
    ellipse: &Ellipse,
    search: Search,
    most_rays: u32,
    stray: f32,
) -> Option<(Ellipse, f32)> {
    let rays = ((TAU * ellipse.radius) as u32).clamp(16, most_rays).next_power_of_two();
    let (mut sums, mut weight, mut met) = ([0.0; TERMS], 0.0, 0);
    for first in (0..rays).step_by(RAYS as usize) {
        for (_, hit) in trace(sheet, ellipse, search, first, rays).met() {
            let (miss, turn) =
                (hit.foot.miss * (1.0 / search.max_miss), hit.turn * (1.0 / search.max_turn));
            let root = (1.0 - miss * miss) * (1.0 - turn * turn);
            let ([nx, ny], [u, v]) = (hit.foot.normal, hit.foot.phase);
            let basis = [nx, ny, nx * u + ny * v, nx * u - ny * v, nx * v + ny * u];
            let terms = least_squares::terms(basis, hit.foot.miss, root * root);
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            (weight, met) = (weight + root * root, met + 1);
        }
    }
    // An outline that is met all round needs no pull toward a circle.
    let unmet = (1.0 - met as f32 / rays as f32) / (1.0 - WHOLE);
    let [dx, dy, dr, dp, dq] =
        least_squares::solve(sums, ellipse.stretch, sheet.stiffness(stray * unmet.min(1.0)));
    let moved = Ellipse {
        centre: [ellipse.centre[0] + dx, ellipse.centre[1] + dy],
        radius: ellipse.radius + dr,
        stretch: [ellipse.stretch[0] + dp, ellipse.stretch[1] + dq],
    };
    let step = (dot([dx, dy], [dx, dy]) + dr * dr + dot([dp, dq], [dp, dq])).sqrt();
    let is_held = weight >= MIN_WEIGHT * rays as f32 && step < ellipse.radius;
    let is_plump = moved.half_axes()[1] > LEAST_HALF_AXIS && moved.elongation() < SLENDEREST;
    (is_held && is_plump).then_some((moved, step))
}
