//! Polynomials through points, of no higher a degree than the points bear out.

/// The line, parabola or cubic `x(y)` nearest to points `[x, y]`, constant first: the first of
/// them that no higher degree would move by `noise`, as a root mean square.
pub(crate) fn simplest(points: &[[f64; 2]], noise: f64) -> [f64; 4] {
    // Forsythe's orthogonal polynomials, since the normal equations are ill-conditioned.
    let (mut sum, mut supported) = ([0.0; 4], [0.0; 4]);
    let (mut basis, mut previous) = ([1.0, 0.0, 0.0, 0.0], [0.0; 4]);
    let mut previous_norm = 1.0;
    for degree in 0..points.len().min(4) {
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
        if degree < 2 || along_x.abs() >= noise * (norm * points.len() as f64).sqrt() {
            supported = sum;
        }
        let next = std::array::from_fn(|power| {
            let times_y = if power > 0 { basis[power - 1] } else { 0.0 };
            times_y - along_y / norm * basis[power] - norm / previous_norm * previous[power]
        });
        (previous, basis, previous_norm) = (basis, next, norm);
    }
    supported
}
