//! The ellipse through some points, in one linear step.

use super::ellipse::Ellipse;
use super::plane::{between, dot, length};
use crate::constants::NOISE_STIFFNESS;
use crate::least_squares::{self, TERMS};

/// Solves `x² + y² = dx + ey + f + g(x² - y²) + 2hxy` by least squares, which does not depend on
/// how the axes lie. A short arc cannot fix `g` and `h`, so they are pulled toward a circle's 0.
pub(super) fn through(points: &[[f32; 2]], stiffness: f32) -> Option<Ellipse> {
    let count = points.len() as f32;
    let mean = |axis: usize| points.iter().map(|point| point[axis]).sum::<f32>() / count;
    let middle = [mean(0), mean(1)];
    let offsets = || points.iter().map(|&point| between(middle, point));
    let spread = (offsets().map(|offset| dot(offset, offset)).sum::<f32>() / count).sqrt();

    let mut sums = [0.0; TERMS];
    for [x, y] in offsets().map(|offset| offset.map(|part| part * (1.0 / spread))) {
        let terms =
            least_squares::terms([x, y, 1.0, x * x - y * y, 2.0 * x * y], x * x + y * y, 1.0);
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }
    let stiffness = stiffness + NOISE_STIFFNESS / (spread * spread);
    let [d, e, f, g, h] = least_squares::solve(sums, [0.0; 2], stiffness);

    let flatness = length([g, h]);
    let centre = [(1.0 + g) * d + h * e, h * d + (1.0 - g) * e]
        .map(|part| 0.5 * part / (1.0 - flatness * flatness));
    let size = f + 0.5 * dot([d, e], centre);
    let [a, b] = [1.0 - flatness, 1.0 + flatness].map(|part| spread * (size / part).sqrt());
    (a.is_finite() && b > 0.0).then(|| Ellipse {
        centre: [0, 1].map(|axis| middle[axis] + spread * centre[axis]),
        radius: 0.5 * (a + b),
        stretch: [g, h].map(|part| 0.5 * (a - b) * part / flatness.max(f32::MIN_POSITIVE)),
    })
}
