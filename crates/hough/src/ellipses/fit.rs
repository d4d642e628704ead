//! Moves a proposal onto the edges near it.

use std::f32::consts::TAU;

use super::ellipse::Ellipse;
use super::plane::dot;
use super::sheet::Sheet;
use super::trace::{Search, trace};
use crate::least_squares::{self, TERMS};
use crate::outline::{MAX_RAYS, RAYS};

/// Each round may reach further along the edges.
const ROUNDS: usize = 5;

/// The least share of the rays, by weight, that a fit goes on with.
const LEAST_WEIGHT: f32 = 0.2;

/// Axes as 1 to 4, and what blur and the fit's error add.
const MAX_ELONGATION: f32 = 0.64;

/// The two sides of anything thinner are those of a line.
const LEAST_HALF_AXIS: f32 = 1.5;

/// The outline at rest, if enough edges hold it.
pub(super) fn settle(sheet: &Sheet, mut ellipse: Ellipse, is_dark: bool) -> Option<Ellipse> {
    for round in 0..ROUNDS {
        let slack = if round + 1 < ROUNDS { 1.0 } else { 0.4 };
        let search = Search::new(sheet, &ellipse, is_dark, slack);
        let step;
        (ellipse, step) = refit(sheet, &ellipse, search, RAYS, sheet.stiffness(0.4))?;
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
    let search = Search::new(sheet, ellipse, is_dark, 0.4);
    Some(refit(sheet, ellipse, search, MAX_RAYS, sheet.stiffness(stray))?.0)
}

/// One Gauss-Newton step under Tukey's biweight, and its length.
fn refit(
    sheet: &Sheet,
    ellipse: &Ellipse,
    search: Search,
    most_rays: u32,
    stiffness: f32,
) -> Option<(Ellipse, f32)> {
    let rays = ((TAU * ellipse.radius) as u32).clamp(16, most_rays).next_power_of_two();
    let (mut sums, mut weight) = ([0.0; TERMS], 0.0);
    for first in (0..rays).step_by(RAYS as usize) {
        for (_, hit) in trace(sheet, ellipse, search, first, rays).met() {
            let (miss, turn) =
                (hit.foot.miss * (1.0 / search.max_miss), hit.turn * (1.0 / search.max_turn));
            let root = (1.0 - miss * miss) * (1.0 - turn * turn);
            let ([nx, ny], [u, v]) = (hit.foot.normal, hit.foot.phase);
            let basis = [nx, ny, nx * u + ny * v, nx * u - ny * v, nx * v + ny * u];
            let terms = least_squares::terms(basis, hit.foot.miss, root * root);
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            weight += root * root;
        }
    }
    let [dx, dy, dr, dp, dq] = least_squares::solve(sums, ellipse.stretch, stiffness);
    let moved = Ellipse {
        centre: [ellipse.centre[0] + dx, ellipse.centre[1] + dy],
        radius: ellipse.radius + dr,
        stretch: [ellipse.stretch[0] + dp, ellipse.stretch[1] + dq],
    };
    let step = (dot([dx, dy], [dx, dy]) + dr * dr + dot([dp, dq], [dp, dq])).sqrt();
    let is_held = weight >= LEAST_WEIGHT * rays as f32 && step < ellipse.radius;
    let is_plump = moved.half_axes()[1] > LEAST_HALF_AXIS && moved.elongation() < MAX_ELONGATION;
    (is_held && is_plump).then_some((moved, step))
}
