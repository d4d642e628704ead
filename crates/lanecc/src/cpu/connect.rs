//! Joins runs into pieces inside each strip, and pieces into components across the seams.

use gpuvision_labelling::{UnionFind, for_each_contact, for_each_contact_of_split};
use rayon::prelude::*;

use super::select::Strip;
use crate::Connectivity;

/// A strip whose runs know their components. Pieces count from 0 in raster order.
pub(crate) struct Joined {
    pub(super) strip: Strip,
    pub(super) piece_of_run: Vec<u32>,
    pub(super) label_of_piece: Vec<u32>,
}

impl Joined {
    /// The runs of one of its rows, each with its label.
    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = ([u32; 2], u32)> {
        let runs = self.strip.rows.row(row);
        let labels = self.piece_of_run[runs.clone()]
            .iter()
            .map(|&piece| self.label_of_piece[piece as usize]);
        self.strip.rows.runs()[runs].iter().copied().zip(labels)
    }
}

pub(super) fn connect(strips: Vec<Strip>, connectivity: Connectivity) -> Vec<Joined> {
    let reach = u64::from(connectivity == Connectivity::Eight);
    let mut strips: Vec<Joined> =
        strips.into_par_iter().map(|strip| connect_in_strip(strip, reach)).collect();

    let mut pieces = UnionFind::new(strips.iter().map(|joined| joined.label_of_piece.len()).sum());
    let mut first_piece = 0;
    for (upper, lower) in strips.iter().zip(&strips[1..]) {
        let first_lower_piece = first_piece + upper.label_of_piece.len() as u32;
        let last_row = upper.strip.rows.len() - 1;
        for_each_join((&upper.strip, last_row), (&lower.strip, 0), reach, |a, b| {
            pieces.unite(
                first_piece + upper.piece_of_run[a],
                first_lower_piece + lower.piece_of_run[b],
            );
        });
        first_piece = first_lower_piece;
    }

    let mut components = pieces.into_numbers().0.into_iter();
    for label in strips.iter_mut().flat_map(|joined| &mut joined.label_of_piece) {
        *label = 1 + components.next().expect("each piece has a number");
    }
    strips
}

fn connect_in_strip(strip: Strip, reach: u64) -> Joined {
    let mut sets = UnionFind::new(strip.rows.runs().len());
    for row in 1..strip.rows.len() {
        for_each_join((&strip, row - 1), (&strip, row), reach, |a, b| {
            sets.unite(a as u32, b as u32)
        });
    }
    let (piece_of_run, pieces) = sets.into_numbers();
    Joined { strip, piece_of_run, label_of_piece: vec![0; pieces] }
}

/// Calls `join` for the runs of two rows that belong together, with their indices in their strips.
#[inline]
fn for_each_join(
    (upper, upper_row): (&Strip, usize),
    (lower, lower_row): (&Strip, usize),
    reach: u64,
    mut join: impl FnMut(usize, usize),
) {
    let (above, below) = (upper.rows.row(upper_row), lower.rows.row(lower_row));
    let (first_a, first_b) = (above.start, below.start);
    let (above, below) = (&upper.rows.runs()[above], &lower.rows.runs()[below]);
    if upper.values.is_empty() {
        return for_each_contact(above, below, reach, |a, b| join(first_a + a, first_b + b));
    }
    for_each_contact_of_split(above, below, reach, |a, b| {
        if upper.values[first_a + a] == lower.values[first_b + b] {
            join(first_a + a, first_b + b);
        }
    });
}
