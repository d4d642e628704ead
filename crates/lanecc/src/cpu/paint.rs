//! Writes the label image.

use rayon::prelude::*;

use super::connect::Joined;

pub(super) fn paint(strips: &[Joined]) -> Vec<u32> {
    let area = |joined: &Joined| joined.strip.width * joined.strip.rows.len();
    let mut labels = vec![0; strips.iter().map(area).sum()];
    labels.par_chunks_mut(area(&strips[0])).zip(strips).for_each(|(labels, joined)| {
        let strip = &joined.strip;
        for (row, labels) in labels.chunks_mut(strip.width).enumerate() {
            for run in strip.rows.row(row) {
                let [start, end] = strip.rows.runs()[run];
                labels[start as usize..end as usize]
                    .fill(joined.component_of_piece[joined.piece_of_run[run] as usize] + 1);
            }
        }
    });
    labels
}
