//! A line's cross-sections: the runs of a row, with pinholes closed.

use std::ops::Range;

use super::scale::Scale;
use crate::Run;

/// A run that may reach across pinholes.
pub(super) type Span = Run;

impl Span {
    pub(super) fn width(&self) -> u32 {
        self.end - self.start
    }

    pub(super) fn centre(&self) -> f64 {
        (f64::from(self.start) + f64::from(self.end) - 1.0) / 2.0
    }

    /// Whether it shares a side or a corner with a span of the next or the previous row.
    pub(super) fn touches(&self, other: &Self) -> bool {
        self.label == other.label && self.start <= other.end && other.start <= self.end
    }
}

/// Joins a component's runs across gaps of up to `pinhole` pixels, or a quarter of the narrower.
fn close_pinholes(runs: &[Run], pinhole: u32) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::with_capacity(runs.len());
    for &run @ Run { y, start, end, label } in runs {
        match spans.last_mut() {
            Some(last)
                if (last.y, last.label) == (y, label)
                    && start - last.end <= pinhole.max(last.width().min(end - start) / 4) =>
            {
                last.end = end;
            }
            _ => spans.push(run),
        }
    }
    spans
}

/// A mask's spans, found by their place.
pub(super) struct Spans {
    /// In raster order.
    pub(super) all: Vec<Span>,
    /// For each row and one more, how many spans lie above it.
    above: Vec<u32>,
}

impl Spans {
    pub(super) fn of(runs: &[Run], scale: Scale) -> Self {
        let all = close_pinholes(runs, scale.pinhole());
        let mut above = Vec::with_capacity(scale.bottom as usize + 1);
        for (index, span) in all.iter().enumerate() {
            above.resize(span.y as usize + 1, index as u32);
        }
        above.resize(scale.bottom as usize + 1, all.len() as u32);
        Self { all, above }
    }

    pub(super) fn row(&self, y: u32) -> Range<usize> {
        self.above[y as usize] as usize..self.above[y as usize + 1] as usize
    }

    /// The spans of row `y` that end beyond `x`.
    fn beyond(&self, y: u32, x: f64) -> Range<usize> {
        let (row, x) = (self.row(y), x as u32);
        row.start + self.all[row.clone()].partition_point(|span| span.end <= x)..row.end
    }

    /// The two spans of row `y` on each side of `x`.
    pub(super) fn around(&self, y: u32, x: f64) -> Range<usize> {
        let Range { start, end } = self.beyond(y, x);
        start.saturating_sub(2).max(self.row(y).start)..end.min(start + 2)
    }

    /// The share of `columns` in row `y` that is covered by spans that `count`.
    pub(super) fn coverage(
        &self,
        y: u32,
        columns: Range<f64>,
        count: impl Fn(usize) -> bool,
    ) -> f64 {
        let Range { start: left, end: right } = columns;
        let within = self.beyond(y, left).take_while(|&at| f64::from(self.all[at].start) < right);
        let overlap = |span: Span| right.min(span.end.into()) - left.max(span.start.into());
        within.filter(|&at| count(at)).map(|at| overlap(self.all[at])).sum::<f64>() / (right - left)
    }
}

/// Each pair of spans that touch, as `[upper, lower]`, in raster order.
pub(super) fn contacts(spans: &[Span]) -> Vec<[u32; 2]> {
    let (mut contacts, mut first) = (Vec::new(), 0);
    for (lower, span) in spans.iter().enumerate().filter(|(_, span)| span.y > 0) {
        while (spans[first].y, spans[first].end) < (span.y - 1, span.start) {
            first += 1;
        }
        let above =
            (first..lower).take_while(|&at| spans[at].y < span.y && spans[at].start <= span.end);
        contacts.extend(
            above.filter(|&at| spans[at].touches(span)).map(|at| [at as u32, lower as u32]),
        );
    }
    contacts
}
