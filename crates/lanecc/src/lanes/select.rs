//! Which lanes are given: the nearest on each side of the car, and the best painted.

use super::chain::Chain;
use super::options::LaneOptions;

/// An echo has less than this share of its line's paint.
const MAX_ECHO_PAINT: f64 = 0.5;
/// It passes the car within this many of that line's widths of it, and within this share of the
/// line's own distance. Either alone would take in true lanes: thickly drawn ones, or far ones.
const MAX_ECHO_WIDTHS: f64 = 8.0;
const MAX_ECHO_OFFSET: f64 = 1.0 / 3.0;

/// A lane that may be given.
pub(super) struct Candidate {
    pub(super) chain: Chain,
    /// `[x, y]` in the mask, in every row from the top down.
    pub(super) path: Vec<[f64; 2]>,
    /// `[x, y]` in the frame's sampled rows, from the bottom up.
    pub(super) points: Vec<[f64; 2]>,
    /// How far to the right of the car it would pass.
    pub(super) offset: f64,
}

impl Candidate {
    /// Whether it is a scrap beside `line`, as networks leave along a seam, a kerb or a shadow.
    fn echoes(&self, line: &Self) -> bool {
        let reach =
            f64::min(MAX_ECHO_WIDTHS * line.chain.fit.width(), MAX_ECHO_OFFSET * line.offset.abs());
        (self.offset - line.offset).abs() < reach
            && self.chain.class == line.chain.class
            && self.chain.support() < MAX_ECHO_PAINT * line.chain.support()
    }
}

/// Those that the options keep, from left to right.
pub(super) fn kept(mut lanes: Vec<Candidate>, options: &LaneOptions) -> Vec<Candidate> {
    let from_left = |a: &Candidate, b: &Candidate| a.offset.total_cmp(&b.offset);
    if let Some(count) = options.nearest {
        lanes = without_echoes(lanes);
        lanes.sort_by(from_left);
        let on_left = on_left(&lanes);
        lanes.truncate(on_left.saturating_add(count));
        lanes.drain(..on_left.saturating_sub(count));
    }
    if let Some(count) = options.max_lanes {
        lanes.sort_by(|a, b| b.chain.support().total_cmp(&a.chain.support()));
        lanes.truncate(count);
    }
    lanes.sort_by(from_left);
    lanes
}

/// How many of the lanes pass to the left of the car.
pub(super) fn on_left(lanes: &[Candidate]) -> usize {
    lanes.iter().filter(|lane| lane.offset < 0.0).count()
}

/// An echo would take the place of the next true lane.
fn without_echoes(lanes: Vec<Candidate>) -> Vec<Candidate> {
    let are_echoes: Vec<_> =
        lanes.iter().map(|lane| lanes.iter().any(|line| lane.echoes(line))).collect();
    std::iter::zip(lanes, are_echoes).filter(|&(_, is_echo)| !is_echo).map(|it| it.0).collect()
}
