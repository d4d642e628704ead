//! Fits a proposal to the edges, judges its shape, and follows it down the pyramid.

use super::edges::EdgeMap;
use super::least_squares::{self, LaneSums, WEIGHT};
use super::survey::survey;
use super::trace::{MAX_TURN, doubled, tolerance_of, trace};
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
const CLEAR_STRENGTH: u32 = 16;

/// A level on which the radius is larger shows flaws that do not make a thing less of a circle.
const MAX_JUDGED_RADIUS: f32 = 48.0;

/// Under this radius a coarse level shows any blob as round.
const MIN_COARSE_RADIUS: f32 = 4.5;

/// Less of an outline says nothing of its shape.
const MIN_COVERAGE: f32 = 0.25;

/// That of a whole ellipse whose axes are as 5 to 6. An arc is allowed less, as the end of a long
/// ellipse passes for part of a short one.
const MAX_ELONGATION: f32 = 0.085;

/// A third of a sharp hexagon's.
const MAX_LOBES: f32 = 0.12;

/// A finer level takes over if it shows this share of what the coarser one did.
const HOLDING: f32 = 0.75;

/// The coverage that fixes an ellipse better than it is fixed by being a circle.
const ELLIPSE_COVERAGE: f32 = 0.75;

pub(super) fn fit(levels: &[EdgeMap], proposal: Outline) -> Option<Fit> {
    let level = |outline: &Outline| &levels[outline.level as usize];
    let mut best = settle(level(&proposal), proposal)?;
    while best.outline.level > 0 {
        let finer = descend(levels, best.outline);
        let found = settle(level(&finer), finer);
        let holds = found.is_some_and(|found| found.coverage() >= HOLDING * best.coverage());
        let overrules =
            || finer.radius <= MAX_JUDGED_RADIUS && is_clear(level(&finer), &finer, best.arcs);
        if !holds && !overrules() {
            break;
        }
        best = found?;
    }
    if best.outline.level > 0 && best.outline.radius < MIN_COARSE_RADIUS {
        return None;
    }
    polish(level(&best.outline), best)
}

/// Fits the outline on its level, if it is round there.
fn settle(edges: &EdgeMap, mut outline: Outline) -> Option<Fit> {
    for round in EARLY_ROUNDS {
        let Outline { x, y, radius, .. } = outline;
        outline = refit(edges, outline, RAYS, round)?;
        let [dx, dy, dr] = [outline.x - x, outline.y - y, outline.radius - radius];
        if dx * dx + dy * dy + dr * dr < SETTLED * SETTLED {
            break;
        }
    }
    Some(survey(edges, refit(edges, outline, RAYS, LAST_ROUND)?)).filter(is_round)
}

/// One Gauss-Newton step under Tukey's biweight, if the outline is still worth fitting.
fn refit(edges: &EdgeMap, outline: Outline, rays: u32, round: Round) -> Option<Outline> {
    let tolerance = tolerance_of(&outline) + round.slack;
    let mut sums = LaneSums::new();
    for ray in 0..rays {
        if let Some(hit) = trace(edges, &outline, direction(ray, rays), tolerance).hit {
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
        let crossing = trace(edges, outline, direction(ray, RAYS), tolerance_of(outline) + 1.0);
        crossing.strongest >= CLEAR_STRENGTH
    };
    let strong = (0..RAYS).filter(|ray| rays >> ray & 1 == 1).filter(is_strong).count();
    2 * strong as u32 >= rays.count_ones()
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
