//! Rectangles, ellipses and circles, as a centre and two half axes. As in `figure.cuh`.

use crate::outline::{Form, Outline, Point, ROUND_SIDES};

const UNIT_BITS: i32 = 14;
/// The corners of a polygon with a circle's area along one axis, in the first quarter of a turn.
const COSINES: [i32; ROUND_SIDES / 4 + 1] =
    [16437, 16121, 15186, 13667, 11623, 9132, 6290, 3207, 0];
/// Those corners lie within this many radii.
const ELLIPSE_REACH: f32 = 1.01;

fn cosine(step: usize) -> i32 {
    let step = step % ROUND_SIDES;
    let folded = step.min(ROUND_SIDES - step);
    if folded < COSINES.len() { COSINES[folded] } else { -COSINES[ROUND_SIDES / 2 - folded] }
}

pub(crate) fn squared_length([x, y]: Point) -> i32 {
    x * x + y * y
}

/// A quarter turn from `lead`, clockwise if `sign` is 1, and as long as `other`.
fn across(lead: Point, other: Point, sign: i32) -> Point {
    let scale = (squared_length(other) as f32 / squared_length(lead).max(1) as f32).sqrt();
    [-sign * lead[1], sign * lead[0]].map(|value| (value as f32 * scale).round_ties_even() as i32)
}

impl Outline {
    pub(crate) fn with_axes(form: Form, [x, y]: Point, [u, v]: [Point; 2]) -> Self {
        Self::new(form, &[[x, y], [x + u[0], y + u[1]], [x + v[0], y + v[1]]])
    }

    pub(crate) fn circle(centre: Point, radius: i32) -> Self {
        Self::with_axes(Form::CIRCLE, centre, [[radius, 0], [0, radius]])
    }

    /// A figure whose shorter axis is set at a right angle to the longer. A circle takes their mean.
    pub(crate) fn figure(form: Form, centre: Point, [u, v]: [Point; 2]) -> Self {
        if form == Form::CIRCLE {
            let mean_square = (squared_length(u) as f32 + squared_length(v) as f32) / 2.0;
            return Self::circle(centre, mean_square.sqrt().round_ties_even() as i32);
        }
        let is_u_longer = squared_length(u) >= squared_length(v);
        let axes = if is_u_longer { [u, across(u, v, 1)] } else { [across(v, u, -1), v] };
        Self::with_axes(form, centre, axes)
    }

    pub(crate) fn axes(&self) -> [Point; 2] {
        let [x, y] = self.corners[0];
        [1, 2].map(|tip| [self.corners[tip][0] - x, self.corners[tip][1] - y])
    }

    /// A corner of the polygon that is drawn for a figure.
    pub(crate) fn rim_of_figure(&self, at: usize) -> Point {
        let sign = |at: usize| if at & 2 == 0 { 1 << UNIT_BITS } else { -1 << UNIT_BITS };
        let [along_u, along_v] = match self.form {
            Form::RECTANGLE => [sign(at + 1), sign(at)],
            _ => [cosine(at), cosine(at + 3 * ROUND_SIDES / 4)],
        };
        let ([u, v], half) = (self.axes(), 1 << (UNIT_BITS - 1));
        [0, 1].map(|axis| {
            self.corners[0][axis] + ((u[axis] * along_u + v[axis] * along_v + half) >> UNIT_BITS)
        })
    }

    /// The top left and bottom right of a box around a figure.
    pub(crate) fn extremes_of_figure(&self) -> [Point; 2] {
        let ([x, y], [u, v]) = (self.corners[0], self.axes());
        let [across, down] = [0, 1].map(|axis| match self.form {
            Form::RECTANGLE => u[axis].abs() + v[axis].abs(),
            _ => ((squared_length([u[axis], v[axis]]) as f32).sqrt() * ELLIPSE_REACH) as i32 + 1,
        });
        [[x - across, y - down], [x + across, y + down]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rim_has_the_figures_area_and_stays_in_its_box() {
        for (form, area) in [(Form::RECTANGLE, 4.0), (Form::ELLIPSE, std::f64::consts::PI)] {
            let figure = Outline::figure(form, [7, -3], [[3000, 4000], [-1000, 0]]);
            assert_eq!(figure.axes()[1], [-800, 600]);
            let [low, high] = figure.extremes_of_figure();
            let mut twice_area = 0.0;
            for [from, to] in figure.drawn_sides() {
                assert!([0, 1].iter().all(|&axis| (low[axis]..=high[axis]).contains(&to[axis])));
                twice_area += f64::from(from[0] * to[1] - from[1] * to[0]);
            }
            assert!((twice_area / (2.0 * 5000.0 * 1000.0 * area) - 1.0).abs() < 1e-3);
        }
    }
}
