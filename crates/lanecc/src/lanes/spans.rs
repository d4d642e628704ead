//! A line's cross-sections: the runs of a row, with pinholes closed.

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
pub(super) fn close_pinholes(runs: &[Run], pinhole: u32) -> Vec<Span> {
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

/// The index of the first span that lies in row `y` and ends beyond `x`, or else in a later row.
pub(super) fn first_beyond(spans: &[Span], y: u32, x: f64) -> usize {
    let x = x as u32;
    spans.partition_point(|span| (span.y, span.end) <= (y, x))
}

/// The share of `left..right` in row `y` that spans cover.
pub(super) fn coverage(spans: &[Span], y: u32, left: f64, right: f64) -> f64 {
    let within = spans[first_beyond(spans, y, left)..]
        .iter()
        .take_while(|span| span.y == y && f64::from(span.start) < right);
    let overlap = |span: &Span| right.min(span.end.into()) - left.max(span.start.into());
    within.map(overlap).sum::<f64>() / (right - left)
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
