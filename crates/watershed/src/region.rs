//! What is measured of a region.

use gpuvision_regions::{Brightness, Frame, Shape};

/// What is measured of one region. Positions are voxel indices `[x, y, z]`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measurements {
    /// Its label.
    pub label: u32,
    /// The number of its voxels.
    pub voxels: u32,
    /// Their volume; in a picture, their area.
    pub volume: f64,
    /// The diameter of a sphere of that volume; in a picture, of a disc of that area.
    pub diameter: f64,
    /// The mean of their positions.
    pub centroid: [f64; 3],
    /// The lowest corner of the box around them.
    pub lower: [u32; 3],
    /// The highest corner of that box, inclusive.
    pub upper: [u32; 3],
    /// Whether one lies in a face of the volume.
    pub touches_border: bool,
    /// The mean of their values before smoothing.
    pub mean: f64,
    /// The least of those values.
    pub min: f64,
    /// The greatest of those values.
    pub max: f64,
}

impl Measurements {
    pub(crate) fn new(label: u32, frame: Frame, shape: &Shape, values: Brightness) -> Self {
        Self {
            label,
            voxels: shape.voxels(),
            volume: frame.volume(shape.voxels().into()),
            diameter: frame.diameter(shape.voxels().into()),
            centroid: shape.centroid(),
            lower: shape.lower(),
            upper: shape.upper(),
            touches_border: frame.touches_border(shape.lower(), shape.upper()),
            mean: values.mean,
            min: values.min,
            max: values.max,
        }
    }
}
