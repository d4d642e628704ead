//! Drops the components that are too small.

use rayon::prelude::*;

use super::connect::Joined;
use crate::component::{Least, Sums};

pub(super) fn drop_small(strips: &mut [Joined], sums: &mut Vec<Sums>, least: Least) {
    let (mut new_labels, mut kept) = (Vec::with_capacity(sums.len()), 0);
    sums.retain(|sums| {
        let is_kept = least.is_met_by(sums);
        kept += u32::from(is_kept);
        new_labels.push(if is_kept { kept } else { 0 });
        is_kept
    });
    strips.par_iter_mut().for_each(|joined| {
        joined.label_of_piece.iter_mut().for_each(|label| *label = new_labels[*label as usize - 1]);
    });
}
