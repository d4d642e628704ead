//! Least squares: straight lines through cross-sections.

use std::borrow::Borrow;

/// Where a line crosses a row.
#[derive(Clone, Copy)]
pub(super) struct Section {
    pub(super) y: u32,
    pub(super) x: f64,
    pub(super) width: f64,
}

/// A straight line through `(x, y)`, with `slope` columns a row.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) slope: f64,
}

impl Line {
    pub(super) fn at(&self, y: u32) -> f64 {
        self.x + self.slope * (f64::from(y) - self.y)
    }

    /// The line that adds this one and `other`.
    pub(super) fn plus(self, other: Self) -> Self {
        let x = self.x + other.x + other.slope * (self.y - other.y);
        Self { x, y: self.y, slope: self.slope + other.slope }
    }

    /// How far along its row `other` lies from the parabola that touches this line at its own
    /// point, and has the direction of `other` there.
    pub(super) fn off_arc(&self, other: Self) -> f64 {
        (other.x - self.x - (other.y - self.y) * (self.slope + other.slope) / 2.0).abs()
    }

    /// Its length in one row, which is also a stripe's width over its thickness.
    pub(super) fn stretch(&self) -> f64 {
        (1.0 + self.slope * self.slope).sqrt()
    }
}

/// Running sums for a [`Line`]. Sections weigh by their width, so frayed tips count for little.
#[derive(Clone, Copy, Default)]
pub(super) struct LineFit {
    /// Rows count from the first section's, which keeps the sums small.
    origin: Option<u32>,
    weight: f64,
    width: f64,
    x: f64,
    y: f64,
    xx: f64,
    xy: f64,
    yy: f64,
    width_y: f64,
}

impl LineFit {
    pub(super) fn add(&mut self, section: &Section) {
        self.weigh(section, section.width);
    }

    pub(super) fn remove(&mut self, section: &Section) {
        self.weigh(section, -section.width);
    }

    fn weigh(&mut self, &Section { y, x, width }: &Section, weight: f64) {
        let y = f64::from(y) - f64::from(*self.origin.get_or_insert(y));
        self.weight += weight;
        self.width += weight * width;
        self.x += weight * x;
        self.y += weight * y;
        self.xx += weight * x * x;
        self.xy += weight * x * y;
        self.yy += weight * y * y;
        self.width_y += weight * width * y;
    }

    /// Upright, if there is only one section.
    pub(super) fn line(&self) -> Line {
        self.regress(self.x, self.xy)
    }

    /// The width as a line: that of flat paint shrinks evenly toward the horizon.
    pub(super) fn taper(&self) -> Line {
        self.regress(self.width, self.width_y)
    }

    fn regress(&self, sum: f64, sum_by_y: f64) -> Line {
        let (x, y) = (sum / self.weight, self.y / self.weight);
        let spread = self.yy - y * self.y;
        let slope = if spread > 0.0 { (sum_by_y - x * self.y) / spread } else { 0.0 };
        Line { x, y: y + f64::from(self.origin.unwrap_or(0)), slope }
    }

    /// The root mean square of the centres' distances from the line, along their rows.
    pub(super) fn scatter(&self) -> f64 {
        let Line { x, slope, .. } = self.line();
        ((self.xx - x * self.x - slope * (self.xy - x * self.y)).max(0.0) / self.weight).sqrt()
    }

    /// How many evenly painted rows would spread as its own do.
    pub(super) fn rows(&self) -> f64 {
        (12.0 * (self.yy - self.y * self.y / self.weight).max(0.0) / self.weight + 1.0).sqrt()
    }

    /// The sections' weighted mean width.
    pub(super) fn width(&self) -> f64 {
        self.width / self.weight
    }
}

impl<S: Borrow<Section>> FromIterator<S> for LineFit {
    fn from_iter<I: IntoIterator<Item = S>>(sections: I) -> Self {
        let mut fit = Self::default();
        sections.into_iter().for_each(|section| fit.add(section.borrow()));
        fit
    }
}
