//! Joins runs into pieces inside each strip, and pieces into components across the seams.

use gpuvision_union_find::UnionFind;
use rayon::prelude::*;

use super::select::{Run, Strip};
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
        let (above, below) = (upper.strip.row(upper.strip.height() - 1), lower.strip.row(0));
        let first_lower_piece = first_piece + upper.component_of_piece.len() as u32;
        for_each_contact(
            &upper.strip.runs()[above.clone()],
            &lower.strip.runs()[below],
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
    let runs = strip.runs();
    let mut sets = UnionFind::new(runs.len());
    for row in 1..strip.height() {
        let (above, below) = (strip.row(row - 1), strip.row(row));
        for_each_contact(&runs[above.clone()], &runs[below.clone()], reach, |a, b| {
            sets.unite((above.start + a) as u32, (below.start + b) as u32);
        });
    }
    let (piece_of_run, pieces) = sets.into_numbers();
    Joined { strip, piece_of_run, component_of_piece: vec![0; pieces] }
}

/// Calls `touch` with the indices of each pair of runs in two adjacent rows that overlap when one is
/// widened by `reach`.
fn for_each_contact(above: &[Run], below: &[Run], reach: u64, mut touch: impl FnMut(usize, usize)) {
    let (mut a, mut b) = (0, 0);
    while let (Some(&[above_start, above_end]), Some(&[below_start, below_end])) =
        (above.get(a), below.get(b))
    {
        if u64::from(above_start.max(below_start)) < u64::from(above_end.min(below_end)) + reach {
            touch(a, b);
        }
        a += usize::from(above_end <= below_end);
        b += usize::from(below_end <= above_end);
    }
}
