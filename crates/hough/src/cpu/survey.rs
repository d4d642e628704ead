//! Gathers the evidence for an outline. A set of rays is a word with a bit for each.

use super::edges::EdgeMap;
use super::least_squares::LaneSums;
use super::trace::{Hit, tolerance_of, trace};
use crate::noise::{BIN_SHIFT, EDGE_SIGMAS};
use crate::outline::{Fit, Outline, RAYS, direction, whole_rays};

/// The sine of the angle by which a noiseless edge may turn from the outline.
const TURN_TOLERANCE: f32 = 0.2;

/// A straight edge turns out of the tolerance in fewer rays than this.
const LONG_ARC_RAYS: u32 = 8;

type Hits = [Option<Hit>; RAYS as usize];

pub(super) fn survey(edges: &EdgeMap, outline: Outline) -> Fit {
    let (tolerance, mut framed) = (tolerance_of(&outline), 0);
    let hits: Hits = std::array::from_fn(|ray| {
        let crossing = trace(edges, &outline, direction(ray as u32, RAYS), tolerance + 0.4);
        framed += u32::from(crossing.is_framed);
        crossing.hit
    });

    let near = rays_where(&hits, |_, hit| hit.miss.abs() < tolerance);
    let following = near & rays_where(&hits, |_, hit| hit.turn * hit.turn < turn_allowed(hit));
    let exact = near & rays_where(&hits, |_, hit| hit.turn.abs() < TURN_TOLERANCE);
    let same_sign = following & rays_where(&hits, |_, hit| hit.has_sign);
    let curving = rays_where(&hits, |ray, _| curves_at(&hits, ray))
        & (exact & exact.rotate_left(1) & exact.rotate_right(1));
    // Noise excuses turns only on a whole outline of one sign.
    let whole = Some(long_arcs(same_sign)).filter(|arcs| arcs.count_ones() >= whole_rays(framed));
    let arcs = long_arcs(exact) | short_arcs(exact, curving) | whole.unwrap_or(0);

    let mut sums = LaneSums::new();
    for (ray, hit) in each(&hits).filter(|(ray, _)| following >> ray & 1 == 1) {
        sums.add(ray, [hit.strength as f32, hit.miss * hit.miss]);
    }
    let ([strength, miss], count) = (sums.total(), following.count_ones());
    let sign = if 2 * same_sign.count_ones() < count { -outline.sign } else { outline.sign };
    Fit {
        arcs,
        outline: Outline { sign, ..outline },
        framed,
        curving: (curving & arcs).count_ones(),
        strength: strength / count as f32,
        roughness: miss / (count as f32 * tolerance * tolerance),
        lobes: lobes(&hits),
    }
}

/// The rays that met an edge, with their hits.
fn each(hits: &Hits) -> impl Iterator<Item = (u32, &Hit)> {
    (0..).zip(hits).filter_map(|(ray, hit)| Some((ray, hit.as_ref()?)))
}

fn rays_where(hits: &Hits, holds: impl Fn(u32, &Hit) -> bool) -> u64 {
    each(hits).map(|(ray, hit)| u64::from(holds(ray, hit)) << ray).sum()
}

/// The squared turn that an edge may have: noise adds up to two deviations.
fn turn_allowed(hit: &Hit) -> f32 {
    let power = f32::from_bits(1.0_f32.to_bits() + ((hit.strength - 1) << BIN_SHIFT));
    TURN_TOLERANCE * TURN_TOLERANCE + 4.0 / (EDGE_SIGMAS * EDGE_SIGMAS) / power
}

/// Whether, from the ray before to the ray after, the normal swings more as a circle's does than as
/// a straight edge's, which turns from the outline's by the whole angle between them.
fn curves_at(hits: &Hits, ray: u32) -> bool {
    let [before, after] = [ray + RAYS - 1, ray + 1].map(|ray| hits[(ray % RAYS) as usize]);
    before.zip(after).is_some_and(|(before, after)| {
        let angle = before.direction[0] * after.direction[1] - before.direction[1] * after.direction[0];
        (after.turn - before.turn).abs() < 0.5 * angle
    })
}

/// [`Fit::lobes`].
fn lobes(hits: &Hits) -> f32 {
    let mut sums = LaneSums::new();
    for (ray, hit) in each(hits) {
        // The turn's Fourier terms, then its square.
        let mut terms = [hit.turn * hit.turn; 9];
        for (pair, lobes) in terms.chunks_exact_mut(2).zip(3..) {
            pair.copy_from_slice(&direction(ray * lobes % RAYS, RAYS).map(|part| part * hit.turn));
        }
        sums.add(ray, terms);
    }
    let ([waves @ .., turn], met) = (sums.total(), each(hits).count() as f32);
    let swings = waves.chunks(2).map(|pair| pair[0] * pair[0] + pair[1] * pair[1]);
    let amplitude = 2.0 * swings.fold(0.0, f32::max).sqrt() / met;
    if amplitude * amplitude > turn / met { amplitude } else { 0.0 }
}

/// The rays in runs of at least [`LONG_ARC_RAYS`], once single gaps are closed.
fn long_arcs(rays: u64) -> u64 {
    let closed = rays | (rays.rotate_left(1) & rays.rotate_right(1));
    let starts = (0..LONG_ARC_RAYS).fold(u64::MAX, |starts, by| starts & closed.rotate_right(by));
    (0..LONG_ARC_RAYS).fold(0, |arcs, by| arcs | starts.rotate_left(by))
}

/// The runs that curve at two rays in a row, as those between the contacts of packed discs do.
fn short_arcs(rays: u64, curving: u64) -> u64 {
    let grow = |arcs: u64, _| (arcs | arcs.rotate_left(1) | arcs.rotate_right(1)) & rays;
    (0..LONG_ARC_RAYS).fold(curving & curving.rotate_left(1), grow)
}
