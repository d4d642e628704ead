//! Fits a proposal to the edges, judges its shape, and follows it down the pyramid.

use super::edges::EdgeMap;
use super::peel::peels_off;
use super::survey::survey;
use super::trace::{Crossing, MAX_TURN, doubled, tolerance_of, trace};
use crate::least_squares::{self, LaneSums, WEIGHT};
use crate::outline::{Fit, MAX_RAYS, Outline, RAYS, direction};

#[derive(Clone, Copy)]
struct Round {
    /// How far beyond the tolerance an edge still pulls.
    slack: f32,
    /// How hard the outline resists stretching.
    stiffness: f32,
}

const EARLY_ROUNDS: [Round; 3] = [
    Round { slack: 1.5, stiffness: 0.3 },
    Round { slack: 1.0, stiffness: 0.03 },
    Round { slack: 0.6, stiffness: 0.003 },
];
const LAST_ROUND: Round = Round { slack: 0.4, stiffness: 0.003 };

/// After a step this short, only the last round is left to do.
const SETTLED: f32 = 0.5;

/// The stiffness that leaves a circle.
const RIGID: f32 = 1e4;

/// The least share of the rays, by weight, that a fit goes on with.
const MIN_WEIGHT: f32 = 0.17;

/// The strength at which noise no longer hides an edge's shape: about six deviations.
const CLEAR_STRENGTH: u8 = 16;

/// A level on which the radius is larger shows flaws that do not make a thing less of a circle.
const MAX_JUDGED_RADIUS: f32 = 48.0;

/// From this radius on, a level tells a whole circle from a polygon by itself.
const PROVEN_RADIUS: f32 = 7.0;
const PROVEN_COVERAGE: f32 = 0.8;

/// Less of an outline says nothing of its shape.
const MIN_COVERAGE: f32 = 0.25;

/// That of a whole ellipse whose axes are as 6 to 7, or a little more. An arc is allowed less, as the end of a long
/// ellipse passes for part of a short one.
const MAX_ELONGATION: f32 = 0.085;

/// A third of a sharp hexagon's.
const MAX_LOBES: f32 = 0.12;

/// From this radius on, the tolerance spans two pixels, and an outline can hop between the edges of
/// a lattice or a fine target. Edges that are met at random have a roughness of a third.
const HOPPING_RADIUS: f32 = 18.0;
const MAX_ROUGHNESS: f32 = 0.2;

/// A finer level takes over if it shows this share of what the coarser one did.
const HOLDING: f32 = 0.75;

/// The coverage that fixes an ellipse better than it is fixed by being a circle.
const ELLIPSE_COVERAGE: f32 = 0.75;

pub(super) fn fit(levels: &[EdgeMap], proposal: Outline) -> Option<Fit> {
    let level = |outline: &Outline| &levels[outline.level as usize];
    // A finer level that would overrule this one has made the same proposal.
    if proposal.level > 0 && proposal.radius < PROVEN_RADIUS {
        let finer = descend(levels, proposal);
        if is_clear(level(&finer), &finer, u64::MAX) {
            return None;
        }
    }
    let mut best = settle(level(&proposal), proposal).filter(is_round)?;
    while best.outline.level > 0 {
        let finer = descend(levels, best.outline);
        let found = settle(level(&finer), finer);
        let round = found.filter(is_round);
        let holds = round.is_some_and(|round| round.coverage() >= HOLDING * best.coverage());
        let is_in_doubt = !is_proven(&best) || found.is_some_and(|found| found.lobes > MAX_LOBES);
        let may_overrule = is_in_doubt && finer.radius <= MAX_JUDGED_RADIUS;
        if !(holds || may_overrule && is_clear(level(&finer), &finer, best.arcs)) {
            break;
        }
        best = round?;
    }
    polish(level(&best.outline), best)
}

/// Fits the outline on its level.
fn settle(edges: &EdgeMap, mut outline: Outline) -> Option<Fit> {
    for round in EARLY_ROUNDS {
        let Outline { x, y, radius, .. } = outline;
        outline = refit(edges, outline, RAYS, round)?;
        let [dx, dy, dr] = [outline.x - x, outline.y - y, outline.radius - radius];
        if dx * dx + dy * dy + dr * dr < SETTLED * SETTLED {
            break;
        }
    }
    let fit = survey(edges, refit(edges, outline, RAYS, LAST_ROUND)?);
    let is_arc = fit.coverage() < ELLIPSE_COVERAGE && fit.outline.radius <= MAX_JUDGED_RADIUS;
    (!(is_arc && is_round(&fit) && peels_off(edges, &fit))).then_some(fit)
}

/// One Gauss-Newton step under Tukey's biweight, if the outline is still worth fitting.
fn refit(edges: &EdgeMap, outline: Outline, rays: u32, round: Round) -> Option<Outline> {
    let tolerance = tolerance_of(&outline) + round.slack;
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
    fit.outline.radius >= PROVEN_RADIUS
        && fit.coverage() >= PROVEN_COVERAGE
        && fit.strength >= 2.0 * f32::from(CLEAR_STRENGTH)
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

/// Whether half of these rays meet an edge well above the noise.
fn is_clear(edges: &EdgeMap, outline: &Outline, rays: u64) -> bool {
    let is_strong = |&ray: &u32| {
        Crossing::new(edges, outline, direction(ray, RAYS), tolerance_of(outline) + 1.0)
            .is_some_and(|mut pixels| {
                pixels.any(|[x, y]| edges.get(x, y).strength >= CLEAR_STRENGTH)
            })
    };
    let mut strong = (0..RAYS).filter(|ray| rays >> ray & 1 == 1).filter(is_strong);
    strong.nth((rays.count_ones() as usize - 1) / 2).is_some()
}

/// The last fit, with a ray for every edge pixel. An arc is too little to fix an ellipse.
fn polish(edges: &EdgeMap, fit: Fit) -> Option<Fit> {
    let rays = ((6.0 * fit.outline.radius) as u32).clamp(RAYS, MAX_RAYS).next_power_of_two();
    let mut round = LAST_ROUND;
    if fit.coverage() < ELLIPSE_COVERAGE {
        round.stiffness = RIGID;
    }
    Some(Fit { outline: refit(edges, fit.outline, rays, round)?, ..fit })
}
