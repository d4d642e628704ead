//! The pieces of one line in a row, and whether they are a lane.

use super::end::End;
use super::fit::{LineFit, Section};
use super::pieces::Pieces;
use super::scale::Scale;
use super::spans::Spans;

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
    /// That of all its pieces.
    pub(super) class: u32,
    /// How many of the sections are in a trunk that an earlier lane runs through too.
    pub(super) shared_rows: usize,
    /// Of all the sections.
    pub(super) fit: LineFit,
}

impl Chain {
    pub(super) fn of(piece: usize, pieces: &Pieces) -> Self {
        let sections = pieces.sections(piece).to_vec();
        Self {
            fit: sections.iter().collect(),
            sections,
            pieces: vec![piece],
            class: pieces.all[piece].class,
            shared_rows: 0,
        }
    }

    pub(super) fn push(&mut self, section: Section) {
        self.fit.add(&section);
        self.sections.push(section);
    }

    pub(super) fn top(&self) -> u32 {
        self.sections[0].y
    }

    pub(super) fn bottom(&self) -> u32 {
        self.sections[self.sections.len() - 1].y
    }

    pub(super) fn rows(&self) -> f64 {
        f64::from(self.bottom() - self.top()) + 1.0
    }

    pub(super) fn dashes(&self) -> impl Iterator<Item = &[Section]> {
        self.sections.chunk_by(|above, below| above.y + 1 == below.y)
    }

    /// The length that its own pixels cover.
    pub(super) fn support(&self) -> f64 {
        (self.sections.len() - self.shared_rows) as f64 * self.fit.line().stretch()
    }

    /// How far along a row its centre line as a whole may be off. Each of two tips moves the centre
    /// by up to the width, in about as many rows as the paint is thick.
    pub(super) fn noise(&self) -> f64 {
        let thickness = self.fit.width() / self.fit.line().stretch();
        2.0 * self.fit.width() * thickness / self.sections.len() as f64
    }

    pub(super) fn is_lane(&self, spans: &Spans, pieces: &Pieces, scale: Scale) -> bool {
        let fit = &self.fit;
        let (stretch, support) = (fit.line().stretch(), self.support());
        let share = if self.is_dashed() { DASHED_SHARE } else { 1.0 };
        support >= share * scale.shortest_lane()
            && self.rows() >= scale.fewest_rows()
            && fit.line().slope.abs() <= MAX_SLOPE
            && support >= share * MIN_ELONGATION * fit.width() / stretch
            && self.sections.len() as f64 >= share * MIN_PAINTED_SHARE * self.rows()
            && self.clutter(spans, pieces, scale) <= MAX_CLUTTER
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

    /// The share of foreground on its clearer side. Of other classes only scraps count, and not
    /// their lanes or the road itself. What is outside the image counts as its other side does.
    fn clutter(&self, spans: &Spans, pieces: &Pieces, scale: Scale) -> f64 {
        let is_clutter = |span: usize| {
            let piece = pieces.of_span[span] as usize;
            pieces.all[piece].class == self.class || pieces.chord(piece) < scale.shortest_lane()
        };
        let rows = self.sections.iter().step_by(self.sections.len().div_ceil(CLUTTER_ROWS));
        let (count, mut sums) = (rows.len() as f64, [0.0; 2]);
        for &Section { y, x, width } in rows {
            let flank = width.max(scale.flank());
            let starts = [x + 0.5 - width / 2.0 - flank, x + 0.5 + width / 2.0];
            let shares = starts.map(|start| {
                let is_inside =
                    start >= f64::from(scale.left) && start + flank <= f64::from(scale.right);
                is_inside.then(|| spans.coverage(y, start..start + flank, is_clutter))
            });
            sums[0] += shares[0].or(shares[1]).unwrap_or(0.0);
            sums[1] += shares[1].or(shares[0]).unwrap_or(0.0);
        }
        sums[0].min(sums[1]) / count
    }

    pub(super) fn far_end(&self) -> End {
        End::of(self.sections.iter())
    }

    pub(super) fn near_end(&self) -> End {
        End::of(self.sections.iter().rev())
    }
}
