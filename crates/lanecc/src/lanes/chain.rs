//! The pieces of one line in a row: whether they are a lane, and where its centre runs.

use super::fit::{LineFit, Section};
use super::scale::Scale;
use super::spans::{Span, coverage};

/// A chain with less paint than this share of its length is stray marks that happen to line up.
const MIN_PAINTED_SHARE: f64 = 0.25;
/// A lane's length over its thickness.
const MIN_ELONGATION: f64 = 5.0;
/// Dashes may fill this share of the three minimums above, once perspective shows them to be
/// dashes: there are this many, and the nearest is this much wider than the farthest.
const DASHED_SHARE: f64 = 0.4;
const MIN_DASHES: usize = 3;
const MIN_RECESSION: f64 = 2.0;
/// The second dash has these rows at least, which dust has not.
const MIN_DASH_ROWS: usize = 5;
/// In columns a row. A line 15 m to the side of a camera 1.5 m high has this.
const MAX_SLOPE: f64 = 10.0;
/// With more foreground than this on both sides, a chain is a path through a texture.
const MAX_CLUTTER: f64 = 0.15;
/// How many rows are looked at for clutter.
const CLUTTER_ROWS: usize = 32;

pub(super) struct Chain {
    /// At most one a row, from the top down, and never none.
    pub(super) sections: Vec<Section>,
    pub(super) pieces: Vec<usize>,
    /// How many of the sections are in a trunk that an earlier lane runs through too.
    pub(super) shared_rows: usize,
}

impl Chain {
    pub(super) fn bottom(&self) -> u32 {
        self.sections[self.sections.len() - 1].y
    }

    fn rows(&self) -> f64 {
        f64::from(self.bottom() - self.sections[0].y) + 1.0
    }

    fn fit(&self) -> LineFit {
        self.sections.iter().collect()
    }

    fn dashes(&self) -> impl Iterator<Item = &[Section]> {
        self.sections.chunk_by(|above, below| above.y + 1 == below.y)
    }

    /// The length that its own pixels cover.
    pub(super) fn support(&self) -> f64 {
        (self.sections.len() - self.shared_rows) as f64 * self.fit().line().stretch()
    }

    pub(super) fn is_lane(&self, spans: &[Span], scale: Scale) -> bool {
        let fit = self.fit();
        let (stretch, support) = (fit.line().stretch(), self.support());
        let share = if self.is_dashed() { DASHED_SHARE } else { 1.0 };
        support >= share * scale.shortest_lane()
            && self.rows() >= scale.fewest_rows()
            && fit.line().slope.abs() <= MAX_SLOPE
            && support >= share * MIN_ELONGATION * fit.width() / stretch
            && self.sections.len() as f64 >= share * MIN_PAINTED_SHARE * self.rows()
            && self.clutter(spans, scale) <= MAX_CLUTTER
    }

    /// Whether it is dashes that shrink in length and width toward the horizon.
    fn is_dashed(&self) -> bool {
        let dashes: Vec<_> = self.dashes().collect();
        let width = |dash: &[Section]| dash.iter().collect::<LineFit>().width();
        // The nearest may be cut short by the picture's edge.
        let whole = &dashes[..dashes.len() - 1];
        dashes.len() >= MIN_DASHES
            && whole.is_sorted_by_key(|dash| dash.len().div_ceil(2))
            && whole[whole.len() - 1].len() >= MIN_DASH_ROWS
            && width(dashes[dashes.len() - 1]) >= MIN_RECESSION * width(dashes[0])
    }

    /// The share of foreground on its clearer side. What is outside the image counts as its
    /// other side does.
    fn clutter(&self, spans: &[Span], scale: Scale) -> f64 {
        let rows = self.sections.iter().step_by(self.sections.len().div_ceil(CLUTTER_ROWS));
        let (count, mut sums) = (rows.len() as f64, [0.0; 2]);
        for &Section { y, x, width } in rows {
            let flank = width.max(scale.flank());
            let starts = [x + 0.5 - width / 2.0 - flank, x + 0.5 + width / 2.0];
            let shares = starts.map(|start| {
                let is_inside =
                    start >= f64::from(scale.left) && start + flank <= f64::from(scale.right);
                is_inside.then(|| coverage(spans, y, start, start + flank))
            });
            sums[0] += shares[0].or(shares[1]).unwrap_or(0.0);
            sums[1] += shares[1].or(shares[0]).unwrap_or(0.0);
        }
        sums[0].min(sums[1]) / count
    }

    /// Where its lower half points to in row `y`.
    pub(super) fn heading_at(&self, y: u32) -> f64 {
        self.sections[self.sections.len() / 2..].iter().collect::<LineFit>().line().at(y)
    }

    /// `[x, y]` in every row from the top down: smoothed by local lines, and straight across gaps.
    pub(super) fn centre_line(&self, scale: Scale) -> Vec<[f64; 2]> {
        let mut path: Vec<[f64; 2]> = Vec::with_capacity(self.rows() as usize);
        for [x, y] in self.dashes().flat_map(|dash| smoothed(dash, scale.smoothing())) {
            if let Some(&[last_x, last_y]) = path.last() {
                let gap = (last_y as u32 + 1..y as u32).map(f64::from);
                path.extend(gap.map(|row| [x + (last_x - x) * (y - row) / (y - last_y), row]));
            }
            path.push([x, y]);
        }
        path
    }
}

fn smoothed(dash: &[Section], reach: usize) -> impl Iterator<Item = [f64; 2]> {
    dash.iter().enumerate().map(move |(at, section)| {
        // At the ends the window keeps its size, since the tips are the least sure.
        let first = at.saturating_sub(reach).min(dash.len().saturating_sub(2 * reach + 1));
        let window: LineFit = dash[first..].iter().take(2 * reach + 1).collect();
        [window.line().at(section.y), section.y.into()]
    })
}
