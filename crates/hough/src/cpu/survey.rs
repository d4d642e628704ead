//! Gathers the evidence for an outline. A set of rays is a word with a bit for each.

use super::edges::EdgeMap;
use super::trace::{Trace, trace};
use crate::constants::{CROWDED_CORRELATION, CROWDED_RAYS, LONG_ARC_RAYS, RAYS, TURN_TOLERANCE};
use crate::edge::is_aligned;
use crate::least_squares::LaneSums;
use crate::outline::{Fit, Outline, direction, is_whole};

pub(super) fn survey(edges: &EdgeMap, outline: Outline) -> Fit {
    let tolerance = outline.tolerance();
    let trace = trace(edges, &outline, 0, RAYS, tolerance);
    let framed = trace.framed;

    let turn = TURN_TOLERANCE * edges.leeway;
    let following = trace.rays_where(|_, hit| is_aligned(hit.turn, turn, hit.strength));
    let exact = trace.rays_where(|_, hit| hit.turn.abs() < turn);
    let same_sign = following & trace.rays_where(|_, hit| hit.has_sign);
    let curving = trace.rays_where(|ray, _| curves_at(&trace, ray))
        & (exact & exact.rotate_left(1) & exact.rotate_right(1));
    // Noise excuses turns only on a whole outline of one sign.
    let whole = Some(long_arcs(same_sign)).filter(|arcs| is_whole(*arcs, framed));
    let mut arcs = long_arcs(exact) | short_arcs(exact, curving) | whole.unwrap_or(0);

    let mut lobes = lobes_of(&trace) / edges.leeway;
    let rim = trace.rays_where(|_, hit| hit.has_sign);
    if lobes > 0.0 && rim.count_ones() >= CROWDED_RAYS && is_crowded(&trace, rim) {
        (arcs, lobes) = (arcs | rim, 0.0);
    }

    let mut sums = LaneSums::new();
    for (ray, hit) in trace.met().filter(|(ray, _)| following >> ray & 1 == 1) {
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
        lobes,
    }
}

/// Whether, from the ray before to the ray after, the normal swings more as a circle's does than as
/// a straight edge's, which turns from the outline's by the whole angle between them.
fn curves_at(trace: &Trace, ray: u32) -> bool {
    let [before, after] = [ray + RAYS - 1, ray + 1].map(|ray| trace.hits[(ray % RAYS) as usize]);
    before.zip(after).is_some_and(|(before, after)| {
        (after.turn - before.turn).abs() < 0.5 * before.angle_to(&after)
    })
}

/// [`Fit::lobes`].
fn lobes_of(trace: &Trace) -> f32 {
    let mut sums = LaneSums::new();
    for (ray, hit) in trace.met() {
        // The turn's Fourier terms, then its square.
        let mut terms = [hit.turn * hit.turn; 13];
        for (pair, lobes) in terms.chunks_exact_mut(2).zip(3..) {
            pair.copy_from_slice(&direction(ray * lobes % RAYS, RAYS).map(|part| part * hit.turn));
        }
        sums.add(ray, terms);
    }
    let ([waves @ .., turn], met) = (sums.total(), trace.met().count() as f32);
    let swings = waves.chunks(2).map(|pair| pair[0] * pair[0] + pair[1] * pair[1]);
    let amplitude = 2.0 * swings.fold(0.0, f32::max).sqrt() / met;
    if amplitude * amplitude > turn / met { amplitude } else { 0.0 }
}

/// Whether lobes are the work of close neighbours, whose edges flatten and weaken a disc's own.
/// A polygon is the other way round: its sides are stronger than its corners.
fn is_crowded(trace: &Trace, rays: u64) -> bool {
    let mut sums = LaneSums::new();
    for (ray, hit) in trace.met().filter(|(ray, _)| rays >> ray & 1 == 1) {
        let (a, b) = (hit.strength as f32, hit.miss);
        sums.add(ray, [a, b, a * a, a * b, b * b]);
    }
    let ([a, b, aa, ab, bb], count) = (sums.total(), rays.count_ones() as f32);
    let spread = ((count * aa - a * a) * (count * bb - b * b)).sqrt();
    count * ab - a * b > CROWDED_CORRELATION * spread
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
    (0..LONG_ARC_RAYS).fold(curving & (curving.rotate_left(1) | curving.rotate_right(1)), grow)
}
