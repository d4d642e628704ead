//! Cuts the chains into arcs, each of which could be part of one ellipse.

use rayon::prelude::*;

use super::conic;
use super::ellipse::Ellipse;
use super::hit::Hit;
use super::plane::{angle, between, cross, length};
use super::sheet::Sheet;
use crate::constants::{LEAST_CHAIN, STRAIGHT_SWEEP, USUAL_STRAY};

/// The edges of a piece that stand for it in a fit.
const SAMPLES: usize = 16;

/// The gradient filter spreads a corner over this many edges on each side.
const CORNER: usize = 2;

pub(super) struct Arc<'a> {
    /// The numbers of its edges.
    pub(super) edges: &'a [u32],
    /// What it would be a part of, if it were alone.
    pub(super) ellipse: Ellipse,
    /// The angle through which it turns, in radians.
    pub(super) sweep: f32,
    pub(super) is_dark: bool,
}

impl Arc<'_> {
    /// The two edges that lie this share of its length from its ends.
    pub(super) fn inset_by(&self, share: f32) -> [u32; 2] {
        let last = self.edges.len() - 1;
        let inset = (share * last as f32) as usize;
        [self.edges[inset], self.edges[last - inset]]
    }
}

pub(super) fn arcs<'a>(sheet: &'a Sheet) -> Vec<Arc<'a>> {
    sheet
        .chains
        .all
        .par_iter()
        .with_min_len(16)
        .flat_map_iter(|chain| of_chain(sheet, chain))
        .collect()
}

/// A piece that no ellipse fits is cut at its sharpest corner, and so on.
fn of_chain<'a>(sheet: &Sheet, chain: &'a [u32]) -> Vec<Arc<'a>> {
    let (mut arcs, mut pieces) = (Vec::new(), vec![chain]);
    while let Some(edges) = pieces.pop() {
        if edges.len() < LEAST_CHAIN as usize || is_straight(sheet, edges) {
            continue;
        }
        let sweep = sweep(sheet, edges);
        if let Some(ellipse) = ellipse_of(sheet, &[edges]) {
            if sweep.abs() > STRAIGHT_SWEEP {
                arcs.push(Arc { edges, ellipse, sweep: sweep.abs(), is_dark: sweep > 0.0 });
            }
        } else {
            let corner = sharpest(sheet, edges, sweep);
            pieces.extend([&edges[..corner], &edges[corner + 1..]]);
        }
    }
    arcs
}

/// At most [`SAMPLES`] edges, evenly spread, and the same from either end.
fn samples(edges: &[u32]) -> impl Iterator<Item = u32> {
    let (count, last) = (edges.len().min(SAMPLES), edges.len() - 1);
    let from_end = move |sample: usize| sample * last / (count - 1);
    (0..count).map(move |sample| match 2 * sample < count {
        true => edges[from_end(sample)],
        false => edges[last - from_end(count - 1 - sample)],
    })
}

/// The ellipse that one or two pieces follow, if there is one.
pub(super) fn ellipse_of(sheet: &Sheet, pieces: &[&[u32]]) -> Option<Ellipse> {
    let points =
        || pieces.iter().flat_map(|edges| samples(edges)).map(|number| sheet.point(number));
    let (mut places, mut count) = ([[0.0; 2]; 2 * SAMPLES], 0);
    points().for_each(|point| (places[count], count) = (point.place(), count + 1));
    let ellipse = conic::through(&places[..count], sheet.stiffness(0.5 * USUAL_STRAY))?;

    let (max_miss, max_turn) = (sheet.max_miss(&ellipse), sheet.max_turn());
    let is_stray = |hit: &Hit| hit.foot.miss.abs() > max_miss || !hit.is_aligned(max_turn);
    let mut strays = points().map(|point| Hit::new(&ellipse, point)).filter(is_stray);
    // An end may reach into a corner.
    strays.nth(count / 8).is_none().then_some(ellipse)
}

/// Whether it stays within half a pixel of its chord.
fn is_straight(sheet: &Sheet, edges: &[u32]) -> bool {
    let [start, end] = [edges[0], edges[edges.len() - 1]].map(|number| sheet.point(number).place());
    let (chord, place) = (between(start, end), |number| sheet.point(number).place());
    let limit = 0.5 * length(chord);
    samples(edges).all(|number| cross(chord, between(start, place(number))).abs() < limit)
}

/// The angle through which the normal turns, from +x toward +y.
fn sweep(sheet: &Sheet, edges: &[u32]) -> f32 {
    let normals = || samples(edges).map(|number| sheet.point(number).normal());
    normals().zip(normals().skip(1)).map(|(a, b)| angle(a, b)).sum()
}

/// The place where the piece bends least as it does on the whole.
fn sharpest(sheet: &Sheet, edges: &[u32], sweep: f32) -> usize {
    let usual = sweep * (2 * CORNER) as f32 / edges.len() as f32;
    let oddness = |window: &[u32]| {
        let [before, after] = [window[0], window[2 * CORNER]].map(|it| sheet.point(it).normal());
        (angle(before, after) - usual).abs()
    };
    let places = edges.windows(2 * CORNER + 1).map(oddness).zip(CORNER..);
    places.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(CORNER, |(_, place)| place)
}
