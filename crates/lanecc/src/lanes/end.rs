//! Where the end of a lane points, and how surely.

use super::fit::{Line, LineFit, Section};

/// Paint is straight while its centres stray from a line by less than this share of its width.
const MAX_SCATTER: f64 = 1.0 / 6.0;
/// An end takes its direction from this many eighths of the paint at least, since tips curl.
const MIN_EIGHTHS: usize = 3;

/// The longest stretch of paint that starts at a lane's tip and is straight.
pub(super) struct End {
    pub(super) line: Line,
    /// The error of its slope: the tilt that would move its centres as much as they stray.
    pub(super) doubt: f64,
    /// The most that the slope can change with the line still on the paint.
    pub(super) leeway: f64,
}

impl End {
    pub(super) fn of<'a>(mut from_tip: impl ExactSizeIterator<Item = &'a Section>) -> Self {
        let count = from_tip.len();
        let beyond = |eighths: usize| count * (8 - eighths) / 8;
        let mut fit: LineFit = from_tip.by_ref().take(count - beyond(MIN_EIGHTHS)).collect();
        let mut straight = fit;
        for eighths in MIN_EIGHTHS..8 {
            from_tip
                .by_ref()
                .take(beyond(eighths) - beyond(eighths + 1))
                .for_each(|it| fit.add(it));
            if fit.scatter() <= MAX_SCATTER * fit.width() {
                straight = fit;
            }
        }
        let rows = straight.rows();
        let doubt = 12f64.sqrt() * straight.scatter() / rows;
        Self { line: straight.line(), doubt, leeway: straight.width() / rows }
    }
}
