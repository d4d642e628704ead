//! How a lane curves: the parabola through its cross-sections, where they show one.

use super::fit::{Line, Section};

/// A bend accounts for this share of how far the sections stray from a straight line.
const MIN_EXPLAINED: f64 = 0.75;
/// The root mean square of a bend's departure from a straight line that rounding cannot give.
const MIN_DEPARTURE: f64 = 0.5;

/// The parabola that touches `tangent` in that line's own row.
#[derive(Clone, Copy)]
pub(super) struct Bend {
    tangent: Line,
    /// The factor of the squared distance from that row.
    pub(super) bow: f64,
}

impl Bend {
    pub(super) fn tangent(&self, y: u32) -> Line {
        let rows = f64::from(y) - self.tangent.y;
        Line {
            x: self.tangent.at(y) + self.bow * rows * rows,
            y: y.into(),
            slope: self.tangent.slope + 2.0 * self.bow * rows,
        }
    }
}

/// Running sums for a [`Bend`], with the weights of a straight fit.
#[derive(Default)]
pub(super) struct BendFit {
    /// Places count from the first section's, which keeps the sums small.
    origin: Option<Section>,
    /// By the power of y.
    y: [f64; 5],
    xy: [f64; 3],
    xx: f64,
}

impl BendFit {
    pub(super) fn add(&mut self, section: &Section) {
        let origin = self.origin.get_or_insert(*section);
        let (x, y) = (section.x - origin.x, f64::from(section.y) - f64::from(origin.y));
        let powers = [1.0, y, y * y, y * y * y, y * y * y * y].map(|power| section.width * power);
        std::iter::zip(&mut self.y, powers).for_each(|(sum, power)| *sum += power);
        std::iter::zip(&mut self.xy, powers).for_each(|(sum, power)| *sum += x * power);
        self.xx += section.width * x * x;
    }

    /// Nothing, if the sections are straight or merely ragged.
    pub(super) fn bend(&self) -> Option<Bend> {
        let origin = self.origin?;
        let [_, y, square, cube, fourth] = self.y.map(|sum| sum / self.y[0]);
        let [x, xy, x_square] = self.xy.map(|sum| sum / self.y[0]);
        let spread = square - y * y;
        let (slope, square_slope) = ((xy - x * y) / spread, (cube - square * y) / spread);
        // What is left of x and of y² once each has lost its straight part.
        let x_left = self.xx / self.y[0] - x * x - slope * slope * spread;
        let square_left = fourth - square * square - square_slope * square_slope * spread;
        let bow = (x_square - x * square - slope * square_slope * spread) / square_left;
        let explained = bow * bow * square_left;
        let slope = slope - bow * square_slope;
        let x = origin.x + x - slope * y - bow * square;
        (square_left > 1.0 && explained >= (MIN_EXPLAINED * x_left).max(MIN_DEPARTURE.powi(2)))
            .then_some(Bend { tangent: Line { x, y: origin.y.into(), slope }, bow })
    }
}

impl<'a> FromIterator<&'a Section> for BendFit {
    fn from_iter<I: IntoIterator<Item = &'a Section>>(sections: I) -> Self {
        let mut fit = Self::default();
        sections.into_iter().for_each(|section| fit.add(section));
        fit
    }
}
