//! What is asked of a file of sites, and what one frame of it gives.

use super::labels::Labels;
use super::names::Columns;

/// What to read beside the positions.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    /// The names of the columns, for a file that has none.
    pub columns: Option<Columns>,
    /// The name of the column of radii.
    pub radii: Option<String>,
}

/// A box, as its file gives it. Its numbers are finite, but it may be flat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    /// The corner at which the vectors start.
    pub origin: [f64; 3],
    /// Its three edges.
    pub vectors: [[f64; 3]; 3],
}

/// The sites of one frame, in the file's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Atoms {
    /// At least one, and all finite.
    pub positions: Vec<[f64; 3]>,
    /// The file's box.
    pub lattice: Option<Lattice>,
    /// Which of the box's vectors wrap. It is there if the box is, and may be without it.
    pub periodic: Option<[bool; 3]>,
    /// The column `id`.
    pub ids: Option<Labels>,
    /// The column `type`, or else `element` or `species`.
    pub types: Option<Labels>,
    /// The column that was asked for: finite, and not negative.
    pub radii: Option<Vec<f64>>,
}

impl Lattice {
    /// The point at these fractions of the vectors.
    pub(super) fn place(&self, [a, b, c]: [f64; 3]) -> [f64; 3] {
        let [u, v, w] = self.vectors;
        [0, 1, 2].map(|axis| self.origin[axis] + (a * u[axis] + b * v[axis] + c * w[axis]))
    }
}
