//! Lists the runs with their labels.

use gpuvision_regions::cpu::{Strip, par_map};
use gpuvision_samples::Rect;

use crate::Run;

pub(super) fn list(strips: &[Strip], roi: Rect) -> Vec<Run> {
    let of_strip = |strip: &Strip| {
        let mut runs = Vec::new();
        strip.for_each_run(|row, run, piece| {
            let [start, end] = run.map(|column| roi.x + column);
            runs.push(Run {
                y: roi.y + row as u32,
                start,
                end,
                label: strip.label_of_piece[piece],
            });
        });
        runs
    };
    par_map(strips, of_strip).concat()
}
