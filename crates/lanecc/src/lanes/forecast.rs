//! What a lane's end expects beyond a gap, and how well a piece meets that.

use super::fit::{Line, LineFit, Section};
use super::scale::Scale;
use super::way::Way;

/// How far a piece may lie to the side, for each pixel of the gap before it.
const SPREAD: f64 = 0.12;
/// How much more closely it must lie to an arc, whose bend is chosen to suit it.
const ARC_STRICTNESS: f64 = 3.0;
/// The sine of the sharpest turn across a gap.
const MAX_TURN: f64 = 0.4;
/// A gap over the length of the piece after it.
const MAX_GAP_TO_PIECE: f64 = 8.0;
/// The most that the width changes across a gap, as a factor.
const MAX_WIDTH_CHANGE: f64 = 2.5;
/// The most that perspective narrows it across a gap, and that it then differs from the forecast.
const MAX_TAPER: f64 = 4.5;
const MAX_TAPER_ERROR: f64 = 1.3;

/// The shape that a forecast takes the road to have.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Course {
    /// Nothing has shown a bend, so there may be any.
    Unknown,
    /// Straight on, though the lane has a bend, or beside a guide.
    Plain,
    /// Along the lane's own bend.
    Bent,
}

/// What a lane's end expects in row `y`.
pub(super) struct Forecast {
    pub(super) y: u32,
    pub(super) way: Way,
    pub(super) line: Line,
    pub(super) course: Course,
    /// The width behind, and how it changes along the whole lane.
    pub(super) width: f64,
    pub(super) taper: Line,
    /// The length of lane that is missing before the row.
    pub(super) gap: f64,
}

impl Forecast {
    /// How ill a piece's `sections` continue the lane, if they pass every gate.
    pub(super) fn cost(
        &self,
        sections: &[Section],
        is_attached: bool,
        scale: Scale,
    ) -> Option<f64> {
        let &Self { y, way, line, course, width, taper, gap } = self;
        let rows = way.onward(sections, y).len();
        // Ragged pieces overlap by a few rows, but one that has run beside the lane is another line.
        let passed_rows = sections.len() - rows;
        if passed_rows > if gap == 0.0 { scale.spur() as usize } else { 0 } {
            return None;
        }

        let near_rows = rows.min(scale.heading_rows() / 2);
        let near: LineFit = way.onward(sections, y).take(near_rows).collect();
        let (middle, stretch) = (way.step(y, near_rows as u32 / 2)?, line.stretch());
        let mut offset = (near.line().at(middle) - line.at(middle)).abs() / stretch;
        let could_be_on_arc =
            course == Course::Unknown && gap > scale.crack() && offset < MAX_TURN * gap;
        if could_be_on_arc && rows >= 2 * scale.heading_rows() {
            let own: LineFit = way.onward(sections, y).take(gap as usize).collect();
            offset = offset.min(ARC_STRICTNESS * line.off_arc(own.line()) / stretch);
        }
        let widest = if is_attached { width.max(near.width()) } else { width };
        let gate = scale.slack() + widest / stretch / 2.0 + SPREAD * gap;
        if offset > gate || scale.is_crossbar(near.width(), width) {
            return None;
        }

        let ahead_rows = rows.min(scale.heading_rows().max(gap as usize / 2));
        let ahead: LineFit = way.onward(sections, y).take(ahead_rows).collect();
        let change_from = |width: f64| (ahead.width() / width).max(width / ahead.width());
        let tapered = taper.at(way.step(y, ahead_rows as u32 / 2)?);
        let could_be_dust = ahead_rows < scale.heading_rows()
            && tapered < scale.thinnest_dash().max(width / MAX_TAPER);
        let is_foretold =
            tapered >= 1.0 && !could_be_dust && change_from(tapered) <= MAX_TAPER_ERROR;
        // Dashes shorten with distance faster than the gaps before them do.
        let (width_change, foreshortening) = if is_foretold {
            (change_from(tapered), (width / tapered).max(1.0))
        } else {
            (change_from(width), 1.0)
        };
        if gap > scale.crack() {
            // Only a road seen from above reaches the top, and its paint keeps its width.
            let is_cut_short = sections[sections.len() - 1].y + 1 == scale.bottom
                || (sections[0].y == scale.top && is_foretold);
            let length = (rows as f64 * stretch).max(ahead.width());
            let own = ahead.line();
            let has_direction = ahead_rows >= scale.heading_rows()
                && ahead_rows as f64 * own.stretch() >= ahead.width() / own.stretch();
            let turn = (own.slope - line.slope).abs() / (own.stretch() * stretch);
            if width_change > MAX_WIDTH_CHANGE
                || (gap > MAX_GAP_TO_PIECE * length * foreshortening && !is_cut_short)
                // A parabola sweeps across the dust near the horizon.
                || (course == Course::Bent && !has_direction && !is_cut_short)
                || (has_direction && turn > MAX_TURN)
            {
                return None;
            }
        }
        Some(offset / gate + width_change.ln() + 1.0 / rows as f64)
    }
}
