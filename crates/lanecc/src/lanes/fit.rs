//! Least squares: straight lines through cross-sections, and cubics through points.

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
    xy: f64,
    yy: f64,
    width_y: f64,
}

impl LineFit {
    pub(super) fn add(&mut self, &Section { y, x, width }: &Section) {
        let y = f64::from(y) - f64::from(*self.origin.get_or_insert(y));
        self.weight += width;
        self.width += width * width;
        self.x += width * x;
        self.y += width * y;
        self.xy += width * x * y;
        self.yy += width * y * y;
        self.width_y += width * width * y;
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

/// The cubic `x(y)` nearest to points `[x, y]`, constant first. Fewer than four points give a
/// lower degree.
pub(crate) fn cubic(points: &[[f64; 2]]) -> [f64; 4] {
    // Forsythe's orthogonal polynomials, since the normal equations are ill-conditioned.
    let mut sum = [0.0; 4];
    let (mut basis, mut previous) = ([1.0, 0.0, 0.0, 0.0], [0.0; 4]);
    let mut previous_norm = 1.0;
    for _ in 0..points.len().min(4) {
        let (mut norm, mut along_x, mut along_y) = (0.0, 0.0, 0.0);
        for &[x, y] in points {
            let value = basis.iter().rfold(0.0, |value, coefficient| value * y + coefficient);
            norm += value * value;
            along_x += value * x;
            along_y += value * value * y;
        }
        if !norm.is_normal() {
            break;
        }
        sum = std::array::from_fn(|power| sum[power] + along_x / norm * basis[power]);
        let next = std::array::from_fn(|power| {
            let times_y = if power > 0 { basis[power - 1] } else { 0.0 };
            times_y - along_y / norm * basis[power] - norm / previous_norm * previous[power]
        });
        (previous, basis, previous_norm) = (basis, next, norm);
    }
    sum
}
