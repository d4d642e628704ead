//! Lists the runs with their labels.

use gpuvision_regions::cpu::Strip;
use gpuvision_samples::Rect;
use rayon::prelude::*;

use crate::Run;

pub(super) fn list(strips: &[Strip], roi: Rect) -> Vec<Run> {
    let of_strip = |strip: &Strip| {
        let mut runs = Vec::with_capacity(strip.piece_of_run.len());
        for row in 0..strip.rows.len() {
            let y = roi.y + (strip.top + row) as u32;
            let placed = |([start, end], label): ([u32; 2], u32)| Run {
                y,
                start: roi.x + start,
                end: roi.x + end,
                label,
            };
            runs.extend(strip.row(row).map(placed));
        }
        runs
    };
    strips.par_iter().map(of_strip).collect::<Vec<_>>().concat()
}
