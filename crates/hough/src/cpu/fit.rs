//! Fits a proposal to the edges, judges its shape, and follows it down the pyramid.

use super::edges::EdgeMap;
use super::least_squares::{self, LaneSums, WEIGHT};
use super::trace::{MAX_TURN, trace};
use crate::noise::{BIN_SHIFT, EDGE_SIGMAS};
use crate::outline::{Fit, MAX_RAYS, Outline, RAYS, direction};

/// The slack beyond the tolerance, and the stiffness against stretching, of each round of a fit.
const ROUNDS: [(f32, f32); 4] = [(1.5, 0.3), (1.0, 0.03), (0.6, 0.003), (0.4, 0.003)];

/// The stiffness that leaves a circle.
const RIGID: f32 = 1e4;

/// The least share of the rays, by weight, that a fit goes on with.
const MIN_WEIGHT: f32 = 0.12;

/// The sine of the angle by which a noiseless edge may turn from the outline.
const TURN_TOLERANCE: f32 = 0.2;

/// The rays of the shortest arc. A straight edge turns out of the tolerance sooner.
const ARC_RAYS: u32 = 8;

/// The strength at which noise no longer hides an edge's shape.
const CLEAR_STRENGTH: u32 = 20;

/// A level on which the radius is larger shows flaws that do not make a thing less of a circle.
const MAX_JUDGED_RADIUS: f32 = 48.0;

/// Under this radius a coarse level shows any blob as round.
const MIN_COARSE_RADIUS: f32 = 4.5;

pub(super) fn fit(levels: &[EdgeMap], proposal: Outline) -> Option<Fit> {
    let level = |outline: &Outline| &levels[outline.level as usize];
    let mut best = settle(level(&proposal), proposal).filter(is_round)?;
    while best.outline.level > 0 {
        let finer = descend(levels, best.outline);
        let found = settle(level(&finer), finer).filter(is_round);
        let holds = found.is_some_and(|found| found.coverage() >= 0.85 * best.coverage());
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
    Some(Fit { outline: polish(level(&best.outline), &best)?, ..best })
}

/// How far from the outline its edges may lie.
fn tolerance(outline: &Outline) -> f32 {
    (0.45 + 0.03 * outline.radius).min(2.5)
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
        let crossing = trace(edges, outline, direction(ray, RAYS), tolerance(outline) + 1.0);
        crossing.strongest >= CLEAR_STRENGTH
    };
    let strong = (0..RAYS).filter(|ray| rays >> ray & 1 == 1).filter(is_strong).count();
    2 * strong as u32 >= rays.count_ones()
}

fn settle(edges: &EdgeMap, mut outline: Outline) -> Option<Fit> {
    for (slack, stiffness) in ROUNDS {
        outline = refit(edges, outline, RAYS, slack, stiffness)?;
    }
    Some(survey(edges, outline))
}

/// The last fit, with a ray for every edge pixel. An arc is too little to fix an ellipse.
fn polish(edges: &EdgeMap, fit: &Fit) -> Option<Outline> {
    let rays = ((6.0 * fit.outline.radius) as u32).next_power_of_two().clamp(RAYS, MAX_RAYS);
    let stiffness = if fit.coverage() >= 0.75 { 0.003 } else { RIGID };
    refit(edges, fit.outline, rays, 0.4, stiffness)
}

/// One Gauss-Newton step under Tukey's biweight.
fn refit(edges: &EdgeMap, outline: Outline, rays: u32, slack: f32, stiffness: f32) -> Option<Outline> {
    let tolerance = tolerance(&outline) + slack;
    let mut sums = LaneSums::new();
    for ray in 0..rays {
        if let Some(hit) = trace(edges, &outline, direction(ray, rays), tolerance).hit {
            let (miss, turn) = (hit.miss * (1.0 / tolerance), hit.turn * (1.0 / MAX_TURN));
            let root = (1.0 - miss * miss) * (1.0 - turn * turn);
            sums.add(ray, least_squares::terms(hit.basis, hit.miss, root * root));
        }
    }
    let sums = sums.total();
    let [x, y, radius, a, b] = least_squares::solve(sums, outline.stretch, stiffness);
    let moved = Outline {
        x: outline.x + x,
        y: outline.y + y,
        radius: outline.radius + radius,
        stretch: [outline.stretch[0] + a, outline.stretch[1] + b],
        ..outline
    };
    let is_sound = moved.radius >= 1.5 && radius.abs() < outline.radius;
    (sums[WEIGHT] >= MIN_WEIGHT * rays as f32 && is_sound).then_some(moved)
}

/// Gathers the evidence for an outline.
fn survey(edges: &EdgeMap, outline: Outline) -> Fit {
    let tolerance = tolerance(&outline);
    let (mut framed, mut met, mut following, mut signed, mut strength) = (0, 0_u64, 0_u64, 0_u64, 0);
    let mut sums = LaneSums::<10>::new();
    let mut exact = 0_u64;
    for ray in 0..RAYS {
        let crossing = trace(edges, &outline, direction(ray, RAYS), tolerance + 0.4);
        framed += u32::from(crossing.is_framed);
        let Some(hit) = crossing.hit else { continue };
        let (miss, turn) = (hit.miss / tolerance, hit.turn * hit.turn);
        let follows = miss.abs() < 1.0 && turn < turn_allowed(hit.strength);
        met |= 1 << ray;
        if follows {
            following |= 1 << ray;
            signed |= u64::from(hit.has_sign) << ray;
            exact |= u64::from(turn < TURN_TOLERANCE * TURN_TOLERANCE) << ray;
            strength += hit.strength;
        }
        let mut terms = [0.0; 10];
        for (pair, lobes) in terms.chunks_mut(2).zip(3..=6) {
            pair.copy_from_slice(&direction(ray * lobes % RAYS, RAYS).map(|part| part * hit.turn));
        }
        (terms[8], terms[9]) = (turn, if follows { miss * miss } else { 0.0 });
        sums.add(ray, terms);
    }

    let [swings @ .., turn, miss] = sums.total();
    let swing = swings.chunks(2).map(|pair| pair[0] * pair[0] + pair[1] * pair[1]).fold(0.0, f32::max);
    let (met, count) = (met.count_ones() as f32, following.count_ones());
    let loose = long_arcs(signed);
    let arcs = long_arcs(exact) | if loose.count_ones() >= 48 { loose } else { 0 };
    let sign = if 2 * signed.count_ones() >= count { outline.sign } else { -outline.sign };
    Fit {
        arcs,
        outline: Outline { sign, ..outline },
        framed,
        strength: strength as f32 / count as f32,
        roughness: miss / count as f32,
        lobes: 2.0 * swing.sqrt() / met,
        wobble: (turn / met).sqrt(),
    }
}

/// The squared turn that an edge of this strength may have: noise adds up to two deviations.
fn turn_allowed(strength: u32) -> f32 {
    let power = f32::from_bits(1.0_f32.to_bits() + ((strength - 1) << BIN_SHIFT));
    TURN_TOLERANCE * TURN_TOLERANCE + 4.0 / (EDGE_SIGMAS * EDGE_SIGMAS) / power
}

/// The rays in runs of at least [`ARC_RAYS`], once single gaps are closed.
fn long_arcs(rays: u64) -> u64 {
    let closed = rays | (rays.rotate_left(1) & rays.rotate_right(1));
    let starts = (0..ARC_RAYS).fold(u64::MAX, |starts, by| starts & closed.rotate_right(by));
    (0..ARC_RAYS).fold(0, |arcs, by| arcs | starts.rotate_left(by))
}

/// Whether enough of the outline is seen to call it neither an ellipse nor a polygon.
fn is_round(fit: &Fit) -> bool {
    const MIN_COVERAGE: f32 = 0.25;
    const MAX_ELONGATION: f32 = 0.1;

    let is_polygon = fit.lobes > 0.12 && fit.lobes > fit.wobble;
    fit.coverage() >= MIN_COVERAGE
        && fit.outline.elongation() <= MAX_ELONGATION * fit.coverage()
        && !is_polygon
}
