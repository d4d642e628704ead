//! Lists the runs with their labels.

use gpuvision_samples::Rect;
use rayon::prelude::*;

use super::connect::Joined;
use crate::Run;

pub(super) fn list(strips: &[Joined], roi: Rect) -> Vec<Run> {
    let of_strip = |joined: &Joined| {
        let (strip, mut runs) = (&joined.strip, Vec::with_capacity(joined.piece_of_run.len()));
        for row in 0..strip.rows.len() {
            let y = roi.y + (strip.top + row) as u32;
            let placed = |([start, end], label): ([u32; 2], u32)| Run {
                y,
                start: roi.x + start,
                end: roi.x + end,
                label,
            };
            runs.extend(joined.row(row).map(placed));
        }
        runs
    };
    strips.par_iter().map(of_strip).collect::<Vec<_>>().concat()
}
