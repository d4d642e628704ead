//! The components of a volume.

use gpuvision_regions::{Lattice, Shape};

use crate::{DeviceArray, Timings};

/// The components of one volume.
#[non_exhaustive]
pub struct Bodies {
    /// The number of components.
    pub count: u32,
    /// The component with label `n` is at index `n - 1`.
    pub bodies: Vec<Body>,
    /// Each voxel's label, 0 for the background, if [`Options::labels`](crate::Options::labels) is
    /// set.
    pub labels: Option<DeviceArray<u32>>,
    /// The share of the voxels that are foreground, before any component is dropped.
    pub foreground_share: f64,
    /// Where the time went.
    pub timings: Timings,
}

/// One connected component of a volume. Positions are voxel indices `[x, y, z]`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// The number of its voxels.
    pub voxels: u32,
    /// The first of them in raster order.
    pub first_voxel: [u32; 3],
    /// The mean of their positions.
    pub centroid: [f64; 3],
    /// The lowest corner of the box around them.
    pub lower: [u32; 3],
    /// The highest corner of that box, inclusive.
    pub upper: [u32; 3],
}

impl Body {
    pub(crate) fn new(lattice: Lattice, shape: &Shape) -> Self {
        Self {
            voxels: shape.voxels(),
            first_voxel: lattice.position(shape.first_voxel()),
            centroid: shape.centroid(),
            lower: shape.lower(),
            upper: shape.upper(),
        }
    }
}
