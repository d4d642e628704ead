//! The ellipses that arcs suggest, alone and in pairs.

use rayon::prelude::*;

use super::arcs::{Arc, ellipse_of};
use super::edge_map::Point;
use super::ellipse::Ellipse;
use super::plane::{between, dot, length};
use super::sheet::Sheet;
use crate::constants::{LEAST_SWEEP, PARTNER_REACH, PARTNER_TRIES};
use crate::neighbours::Neighbours;

pub(super) struct Proposal {
    pub(super) ellipse: Ellipse,
    pub(super) is_dark: bool,
}

pub(super) fn of_single(arcs: &[&Arc]) -> Vec<Proposal> {
    let long = arcs.iter().filter(|arc| arc.sweep > LEAST_SWEEP);
    long.map(|arc| Proposal { ellipse: arc.ellipse, is_dark: arc.is_dark }).collect()
}

/// For each arc, the ellipse that it shares with a shorter one that faces it; the larger that looks
/// from here, the better.
pub(super) fn of_pairs(sheet: &Sheet, arcs: &[&Arc]) -> Vec<Proposal> {
    let bows: Vec<_> = arcs.iter().map(|arc| Bow::new(sheet, arc)).collect();
    let mut all = Neighbours::new(sheet.level.size, arcs.len());
    bows.iter().enumerate().for_each(|(index, bow)| all.insert(&bow.middle(), index));

    let propose = |(own, bow): (usize, &Bow)| {
        let is_partner = |&other: &usize| {
            let it = &bows[other];
            (it.pixels, other) < (bow.pixels, own)
                && it.faces(bow)
                && bow.faces(it)
                && arcs[own].sweep + arcs[other].sweep > LEAST_SWEEP
                && (!sheet.is_loose() || arcs[own].is_dark == arcs[other].is_dark)
        };
        let looks = |other: usize| {
            (bows[other].pixels as f32 / length(between(bow.middle(), bows[other].middle())), other)
        };
        let near = all.within(&bow.places[1], f64::from(PARTNER_REACH * bow.pixels as f32));
        let mut partners: Vec<_> = near.filter(is_partner).map(looks).collect();
        partners.sort_by(|a, b| b.0.total_cmp(&a.0));
        let shared =
            |&(_, other): &(f32, usize)| ellipse_of(sheet, &[arcs[own].edges, arcs[other].edges]);
        let ellipse = partners.iter().take(PARTNER_TRIES).find_map(shared)?;
        Some(Proposal { ellipse, is_dark: arcs[own].is_dark })
    };
    bows.par_iter().enumerate().with_min_len(32).filter_map(propose).collect()
}

/// An arc by its ends and its middle.
struct Bow {
    places: [[f32; 2]; 3],
    inwards: [[f32; 2]; 3],
    pixels: usize,
}

impl Bow {
    fn new(sheet: &Sheet, arc: &Arc) -> Self {
        let (pixels, sign) = (arc.edges.len(), if arc.is_dark { -1.0 } else { 1.0 });
        let ([start, end], [before, after]) = (arc.inset_by(0.0), arc.inset_by(0.5));
        let means = |of: fn(&Point) -> [f32; 2], factor: f32| {
            [[start; 2], [before, after], [end; 2]].map(|pair| {
                let [a, b] = pair.map(|number| of(sheet.point(number)));
                [0, 1].map(|axis| 0.5 * factor * (a[axis] + b[axis]))
            })
        };
        Self { places: means(Point::place, 1.0), inwards: means(Point::normal, sign), pixels }
    }

    fn middle(&self) -> [f32; 2] {
        self.places[1]
    }

    /// Whether the other lies inside all three tangents, as it would on a convex outline.
    fn faces(&self, other: &Self) -> bool {
        let is_inside = |(&from, &inwards)| dot(between(from, other.middle()), inwards) > 0.0;
        self.places.iter().zip(&self.inwards).all(is_inside)
    }
}
