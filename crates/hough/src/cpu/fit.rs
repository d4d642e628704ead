//! Fits a proposal to the edges, judges its shape, and follows it down the pyramid.

use super::edges::EdgeMap;
use super::peel::peels_off;
use super::survey::survey;
use super::trace::{Crossing, doubled, trace};
use crate::constants::{
    CLEAR_STRENGTH, FIRST_SLACK, FIRST_STIFFNESS, HOPPING_RADIUS, MAX_ELONGATION,
    MAX_JUDGED_RADIUS, MAX_LOBES, MAX_RAYS, MAX_ROUGHNESS, MAX_TURN, MIN_COVERAGE, MIN_WEIGHT,
    PROVEN_RADIUS, RAYS, RIGID, ROUNDS, WHOLE,
};
use crate::least_squares::{self, LaneSums, WEIGHT};
use crate::outline::{Fit, Outline, ray_direction};

#[derive(Clone, Copy)]
struct Round {
    /// How far beyond the tolerance an edge still pulls.
    slack: f32,
    /// How hard the outline resists stretching.
    stiffness: f32,
}

impl Round {
    fn nth(index: u32) -> Self {
        let next = |Self { slack, stiffness }, _| Self {
            slack: slack * (2.0 / 3.0),
            stiffness: stiffness * 0.2,
        };
        (0..index).fold(Self { slack: FIRST_SLACK, stiffness: FIRST_STIFFNESS }, next)
    }
}

pub(super) fn fit(levels: &[EdgeMap], proposal: Outline) -> Option<Fit> {
    let level = |outline: &Outline| &levels[outline.level as usize];
    let mut best = settle(level(&proposal), proposal)?;
    while is_hidden_by_margin(&best) {
        let finer = descend(levels, best.outline);
        best = settle(level(&finer), finer)?;
    }
    best = Some(best).filter(is_round)?;
    while best.outline.level > 0 {
        let finer = descend(levels, best.outline);
        let found = settle(level(&finer), finer);
        if !overrules(level(&finer), &finer, found, &best) {
            break;
        }
        best = found.filter(is_round)?;
    }
    polish(level(&best.outline), best)
}

/// Whether it is too little inside a coarse level's wide margin to be judged there.
fn is_hidden_by_margin(fit: &Fit) -> bool {
    fit.outline.level > 0 && (fit.framed as f32) < MIN_COVERAGE / WHOLE * RAYS as f32
}

/// Whether what was `found` from the `finer` outline takes the place of the `coarse` fit.
fn overrules(edges: &EdgeMap, finer: &Outline, found: Option<Fit>, coarse: &Fit) -> bool {
    let holds = |found: Fit| is_round(&found) && found.coverage() >= WHOLE * coarse.coverage();
    let is_in_doubt = !is_proven(coarse) || found.is_some_and(|found| found.lobes > MAX_LOBES);
    found.is_some_and(holds)
        || is_in_doubt && finer.radius <= MAX_JUDGED_RADIUS && is_clear(edges, finer, coarse.arcs)
}

/// Fits the outline on its level.
fn settle(edges: &EdgeMap, outline: Outline) -> Option<Fit> {
    let step = |outline, round| refit(edges, outline, RAYS, Round::nth(round));
    let fit = survey(edges, (0..ROUNDS).try_fold(outline, step)?);
    let is_arc = fit.coverage() < WHOLE && fit.outline.radius <= MAX_JUDGED_RADIUS;
    (!(is_arc && is_round(&fit) && peels_off(edges, &fit))).then_some(fit)
}

/// One Gauss-Newton step under Tukey's biweight, if the outline is still worth fitting.
fn refit(edges: &EdgeMap, outline: Outline, rays: u32, round: Round) -> Option<Outline> {
    let tolerance = outline.tolerance() + round.slack;
    let mut sums = LaneSums::new();
    for first in (0..rays).step_by(RAYS as usize) {
        for (ray, hit) in trace(edges, &outline, first, rays, tolerance).met() {
            let (miss, turn) = (hit.miss * (1.0 / tolerance), hit.turn * (1.0 / MAX_TURN));
            let root = (1.0 - miss * miss) * (1.0 - turn * turn);
            let ([cos, sin], [cos2, sin2]) = (hit.direction, doubled(hit.direction));
            sums.add(ray, least_squares::terms([cos, sin, 1.0, cos2, sin2], hit.miss, root * root));
        }
    }
    let sums = Some(sums.total()).filter(|sums| sums[WEIGHT] >= MIN_WEIGHT * rays as f32)?;
    let [dx, dy, dr, da, db] = least_squares::solve(sums, outline.stretch, round.stiffness);
    let moved = Outline {
        x: outline.x + dx,
        y: outline.y + dy,
        radius: outline.radius + dr,
        stretch: [outline.stretch[0] + da, outline.stretch[1] + db],
        ..outline
    };
    (dx.abs() + dy.abs() + dr.abs() < outline.radius && moved.radius >= 1.5).then_some(moved)
}

/// Whether enough of the outline is seen to call it neither an ellipse nor a polygon.
fn is_round(fit: &Fit) -> bool {
    fit.coverage() >= MIN_COVERAGE
        && fit.outline.elongation() <= MAX_ELONGATION * fit.coverage()
        && fit.lobes <= MAX_LOBES
        && (fit.outline.radius <= HOPPING_RADIUS || fit.roughness <= MAX_ROUGHNESS)
}

/// Whether it is so plainly round that a ragged rim on a finer level, as a colony has, is no
/// objection.
fn is_proven(fit: &Fit) -> bool {
    fit.outline.radius >= PROVEN_RADIUS && fit.coverage() >= WHOLE
}

/// The same outline on the next finer level.
fn descend(levels: &[EdgeMap], outline: Outline) -> Outline {
    let level = outline.level - 1;
    let [fine, coarse] = [level, outline.level].map(|level| levels[level as usize].size.middle());
    Outline {
        x: fine[0] + 2.0 * (outline.x - coarse[0]),
        y: fine[1] + 2.0 * (outline.y - coarse[1]),
        radius: 2.0 * outline.radius,
        stretch: outline.stretch.map(|part| 2.0 * part),
        sign: outline.sign,
        level,
    }
}

/// Whether nearly all of these rays meet an edge well above the noise.
fn is_clear(edges: &EdgeMap, outline: &Outline, rays: u64) -> bool {
    let is_strong = |&ray: &u32| {
        Crossing::new(edges, outline, ray_direction(ray, RAYS), outline.tolerance() + 1.0)
            .is_some_and(|mut pixels| {
                pixels.any(|[x, y]| u32::from(edges.get(x, y).strength) >= CLEAR_STRENGTH)
            })
    };
    let strong = (0..RAYS).filter(|ray| rays >> ray & 1 == 1).filter(is_strong);
    strong.count() as f32 >= WHOLE * rays.count_ones() as f32
}

/// The last fit, with a ray for every edge pixel. An arc is too little to fix an ellipse.
fn polish(edges: &EdgeMap, fit: Fit) -> Option<Fit> {
    let rays = ((6.0 * fit.outline.radius) as u32).clamp(RAYS, MAX_RAYS / 2).next_power_of_two();
    let mut round = Round::nth(ROUNDS - 1);
    if fit.coverage() < WHOLE {
        round.stiffness = RIGID;
    }
    Some(Fit { outline: refit(edges, fit.outline, rays, round)?, ..fit })
}
