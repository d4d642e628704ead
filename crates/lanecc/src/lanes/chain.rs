//! The pieces of one line in a row: whether they are a lane, and where its centre runs.

use super::fit::{LineFit, Section};
use super::scale::Scale;
use super::spans::{Span, coverage};

/// A chain with less paint than this share of its length is stray marks that happen to line up.
const MIN_PAINTED_SHARE: f64 = 0.25;
/// A lane's length over its thickness.
const MIN_ELONGATION: f64 = 5.0;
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
    fn rows(&self) -> f64 {
        f64::from(self.sections[self.sections.len() - 1].y - self.sections[0].y) + 1.0
    }

    fn fit(&self) -> LineFit {
        self.sections.iter().collect()
    }

    /// The length that its own pixels cover.
    pub(super) fn support(&self) -> f64 {
        (self.sections.len() - self.shared_rows) as f64 * self.fit().line().stretch()
    }

    pub(super) fn is_lane(&self, spans: &[Span], scale: Scale) -> bool {
        let fit = self.fit();
        let (stretch, support) = (fit.line().stretch(), self.support());
        support >= scale.shortest_lane()
            && self.rows() >= scale.fewest_rows()
            && support >= MIN_ELONGATION * fit.width() / stretch
            && self.sections.len() as f64 >= MIN_PAINTED_SHARE * self.rows()
            && self.clutter(spans, scale) <= MAX_CLUTTER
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
                let is_inside = start >= 0.0 && start + flank <= f64::from(scale.width);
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
        let (reach, count) = (scale.smoothing(), self.sections.len());
        let mut path: Vec<[f64; 2]> = Vec::with_capacity(self.rows() as usize);
        for (at, section) in self.sections.iter().enumerate() {
            // At the ends the window keeps its size, since the tips are the least sure.
            let first = at.saturating_sub(reach).min(count.saturating_sub(2 * reach + 1));
            let window: LineFit = self.sections[first..].iter().take(2 * reach + 1).collect();
            let [x, y] = [window.line().at(section.y), section.y.into()];
            if let Some(&[last_x, last_y]) = path.last() {
                let gap = (last_y as u32 + 1..section.y).map(f64::from);
                path.extend(gap.map(|row| [x + (last_x - x) * (y - row) / (y - last_y), row]));
            }
            path.push([x, y]);
        }
        path
    }
}
