//! The projective map from the camera frame to the ground.

/// A map from a frame's pixels to the ground plane, in any unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Homography([[f64; 3]; 3]);

impl Homography {
    /// Takes the rows of the matrix that multiplies the column `(x, y, 1)`, at any scale. `None` if
    /// it is singular or not finite.
    pub fn new(rows: [[f64; 3]; 3]) -> Option<Self> {
        let largest = rows.as_flattened().iter().fold(0.0, |most, it| it.abs().max(most));
        let [a, b, c] = rows.map(|row| row.map(|value| value / largest));
        let terms = [0, 1, 2].map(|i| {
            let (j, k) = ((i + 1) % 3, (i + 2) % 3);
            [a[i] * b[j] * c[k], -a[i] * b[k] * c[j]]
        });
        // Beside its own terms, the determinant does not depend on the units of either plane.
        let terms = terms.as_flattened().iter();
        let (determinant, size) =
            (terms.clone().sum::<f64>(), terms.map(|it| it.abs()).sum::<f64>());
        (determinant.abs() > 1e-10 * size).then_some(Self(rows))
    }

    fn multiply(&self, [x, y]: [f64; 2]) -> [f64; 3] {
        self.0.map(|[a, b, c]| a * x + b * y + c)
    }

    /// The ground under a pixel, unless the horizon parts it from the pixel `on_road`.
    pub(crate) fn to_ground(self, pixel: [f64; 2], on_road: [f64; 2]) -> Option<[f64; 2]> {
        let ([x, y, depth], [.., road_depth]) = (self.multiply(pixel), self.multiply(on_road));
        (depth / road_depth > 0.0).then(|| [x / depth, y / depth])
    }

    /// Whether going up the frame from a pixel moves more along the ground's x than its y.
    pub(crate) fn looks_along_x(&self, pixel: [f64; 2]) -> bool {
        let ([x, y, depth], [dx, dy, d_depth]) = (self.multiply(pixel), self.0.map(|row| row[1]));
        (dx * depth - x * d_depth).abs() > (dy * depth - y * d_depth).abs()
    }
}
