//! Where a volume's voxels lie in space.

use crate::raster::Dim;

/// The size of a volume's voxels and, if its file says, their place in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Geometry {
    pub(crate) spacing: [f64; 3],
    pub(crate) unit: Option<String>,
    pub(crate) flat: bool,
}

impl Geometry {
    /// That of a plain 2D picture.
    pub fn flat() -> Self {
        Self { spacing: [1.0; 3], unit: None, flat: true }
    }

    /// The lengths of the axes that a file of this geometry has, slowest first.
    pub(crate) fn stored_shape(&self, (depth, height, width): Dim) -> Vec<usize> {
        if self.flat && depth == 1 { vec![height, width] } else { vec![depth, height, width] }
    }
}
