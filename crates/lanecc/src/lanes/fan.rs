//! Steadies the direction of a short or ragged lane by those of the others.
//!
//! Near the car, a road's lines meet in one point, or are parallel. Either way their slope is
//! linear in the place where they cross the bottom row.

use super::end::End;
use super::fit::Line;

/// The angle, in radians, by which even a well-painted line is off the fan.
const ROAD_DOUBT: f64 = 0.02;
/// A line that is off by this many times its doubt, such as an exit's, has half its say.
const OUTLIER: f64 = 2.0;
const ROUNDS: usize = 3;

/// The slope of the line that crosses row `bottom` at x is `slope + spread * x`.
#[derive(Clone, Copy)]
struct Fan {
    bottom: u32,
    slope: f64,
    spread: f64,
}

/// Each near end's line, turned toward the fan of them all as far as its own paint is in doubt.
pub(super) fn steadied(ends: &[End], bottom: u32) -> Vec<Line> {
    let fan = Fan::through(ends, bottom);
    ends.iter().map(|end| fan.map_or(end.line, |fan| fan.turn(end))).collect()
}

impl Fan {
    /// Any two lines are a fan, which then says nothing about them.
    fn through(ends: &[End], bottom: u32) -> Option<Self> {
        let mut fan = Self { bottom, slope: 0.0, spread: 0.0 };
        for round in 0..ROUNDS {
            let [mut weights, mut feet, mut slopes, mut squares, mut products] = [0.0; 5];
            for end in ends {
                let miss = if round > 0 { fan.miss(end) } else { 0.0 };
                let weight = 1.0 / fan.variance(end, miss);
                let (foot, slope) = (end.line.at(bottom), end.line.slope);
                weights += weight;
                feet += weight * foot;
                slopes += weight * slope;
                squares += weight * foot * foot;
                products += weight * foot * slope;
            }
            fan.spread = (weights * products - feet * slopes) / (weights * squares - feet * feet);
            fan.slope = (slopes - fan.spread * feet) / weights;
        }
        (ends.len() > 2 && fan.spread.is_finite()).then_some(fan)
    }

    fn miss(&self, end: &End) -> f64 {
        end.line.slope - self.slope - self.spread * end.line.at(self.bottom)
    }

    /// How the miss changes with the slope: not at all where the lines meet.
    fn leverage(&self, end: &End) -> f64 {
        1.0 - self.spread * (f64::from(self.bottom) - end.line.y)
    }

    /// That of a miss, which is the larger for one that doubt cannot account for.
    fn variance(&self, end: &End, miss: f64) -> f64 {
        let errors =
            [self.leverage(end) * end.doubt, ROAD_DOUBT * end.line.stretch(), miss / OUTLIER];
        errors.iter().map(|error| error * error).sum()
    }

    fn turn(&self, end: &End) -> Line {
        let miss = self.miss(end);
        let turn = miss * self.leverage(end) * end.doubt.powi(2) / self.variance(end, miss);
        Line { slope: end.line.slope - turn.clamp(-end.leeway, end.leeway), ..end.line }
    }
}
