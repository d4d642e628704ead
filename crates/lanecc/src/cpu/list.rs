//! Lists the runs with their labels.

use gpuvision_samples::Rect;
use rayon::prelude::*;

use super::connect::Joined;
use crate::Run;

pub(super) fn list(strips: &[Joined], roi: Rect) -> Vec<Run> {
    let of_strip = |joined: &Joined| {
        let (strip, mut runs) = (&joined.strip, Vec::with_capacity(joined.piece_of_run.len()));
        for row in 0..strip.rows.len() {
            runs.extend(strip.rows.row(row).map(|run| {
                let [start, end] = strip.rows.runs()[run].map(|x| roi.x + x);
                let label = joined.component_of_piece[joined.piece_of_run[run] as usize] + 1;
                Run { y: roi.y + (strip.top + row) as u32, start, end, label }
            }));
        }
        runs
    };
    strips.par_iter().map(of_strip).collect::<Vec<_>>().concat()
}
