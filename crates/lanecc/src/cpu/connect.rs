//! Joins runs into pieces inside each strip, and pieces into components across the seams.

use gpuvision_labelling::{UnionFind, for_each_contact};
use rayon::prelude::*;

use super::select::Strip;
use crate::Connectivity;

/// A strip whose runs know their components. Pieces and components count from 0 in raster order.
pub(crate) struct Joined {
    pub(super) strip: Strip,
    pub(super) piece_of_run: Vec<u32>,
    pub(super) component_of_piece: Vec<u32>,
}

pub(super) fn connect(strips: Vec<Strip>, connectivity: Connectivity) -> Vec<Joined> {
    let reach = u64::from(connectivity == Connectivity::Eight);
    let mut strips: Vec<Joined> =
        strips.into_par_iter().map(|strip| connect_in_strip(strip, reach)).collect();

    let mut pieces =
        UnionFind::new(strips.iter().map(|joined| joined.component_of_piece.len()).sum());
    let mut first_piece = 0;
    for (upper, lower) in strips.iter().zip(&strips[1..]) {
        let (above, below) =
            (upper.strip.rows.row(upper.strip.rows.len() - 1), lower.strip.rows.row(0));
        let first_lower_piece = first_piece + upper.component_of_piece.len() as u32;
        for_each_contact(
            &upper.strip.rows.runs()[above.clone()],
            &lower.strip.rows.runs()[below],
            reach,
            |a, b| {
                pieces.unite(
                    first_piece + upper.piece_of_run[above.start + a],
                    first_lower_piece + lower.piece_of_run[b],
                );
            },
        );
        first_piece = first_lower_piece;
    }

    let mut components = pieces.into_numbers().0.into_iter();
    for component in strips.iter_mut().flat_map(|joined| &mut joined.component_of_piece) {
        *component = components.next().expect("each piece has a number");
    }
    strips
}

fn connect_in_strip(strip: Strip, reach: u64) -> Joined {
    let runs = strip.rows.runs();
    let mut sets = UnionFind::new(runs.len());
    for row in 1..strip.rows.len() {
        let (above, below) = (strip.rows.row(row - 1), strip.rows.row(row));
        for_each_contact(&runs[above.clone()], &runs[below.clone()], reach, |a, b| {
            sets.unite((above.start + a) as u32, (below.start + b) as u32);
        });
    }
    let (piece_of_run, pieces) = sets.into_numbers();
    Joined { strip, piece_of_run, component_of_piece: vec![0; pieces] }
}
