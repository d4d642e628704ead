//! Where a volume's voxels lie in space.

use super::affine::column_length;
use super::forms::Forms;
use super::space::Space;
use crate::raster::Dim;

/// The size of a volume's voxels and, if its file says, their place in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Geometry {
    pub(crate) spacing: [f64; 3],
    pub(crate) unit: Option<String>,
    pub(crate) flat: bool,
    pub(crate) placement: Placement,
}

/// A place in the world in the terms of the format that gave it, so that it is written back
/// exactly.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Placement {
    None,
    Nifti(Forms),
    Nrrd(Space),
}

impl Geometry {
    pub(crate) fn new(spacing: [f64; 3], unit: Option<String>, flat: bool) -> Self {
        Self { spacing: spacing.map(positive), unit, flat, placement: Placement::None }
    }

    /// That of a plain 2D picture.
    pub fn flat() -> Self {
        Self::new([1.0; 3], None, true)
    }

    /// That of a volume with this spacing in x, y and z, and no place in the world.
    pub fn from_spacing(spacing: [f64; 3]) -> Self {
        Self::new(spacing, None, false)
    }

    /// The distance between voxels in x, y and z: positive, and 1 where the file does not say.
    pub fn spacing(&self) -> [f64; 3] {
        self.spacing
    }

    /// The same origin and directions with another spacing.
    pub fn with_spacing(mut self, spacing: [f64; 3]) -> Self {
        self.spacing = spacing.map(positive);
        let affine = match &mut self.placement {
            Placement::None => return self,
            Placement::Nifti(forms) => &mut forms.sform,
            Placement::Nrrd(space) => &mut space.to_world,
        };
        for (axis, spacing) in self.spacing.into_iter().enumerate() {
            let stretch = spacing / positive(column_length(affine, axis));
            affine.iter_mut().for_each(|row| row[axis] *= stretch);
        }
        self
    }

    /// The rows of the map from voxel indices `(x, y, z, 1)` to the file's own frame, if it has
    /// one.
    pub fn to_world(&self) -> Option<[[f64; 4]; 3]> {
        match &self.placement {
            Placement::None => None,
            Placement::Nifti(forms) => forms.to_world(self.spacing),
            Placement::Nrrd(space) => Some(space.to_world),
        }
    }

    /// Whether the file has two axes rather than three.
    pub fn is_flat(&self) -> bool {
        self.flat
    }

    /// Whether the file is NIfTI.
    pub fn is_nifti(&self) -> bool {
        matches!(self.placement, Placement::Nifti(_))
    }

    /// The lengths of the axes that a file of this geometry has, slowest first.
    pub(crate) fn stored_shape(&self, (depth, height, width): Dim) -> Vec<usize> {
        if self.flat && depth == 1 { vec![height, width] } else { vec![depth, height, width] }
    }
}

fn positive(length: f64) -> f64 {
    if length.is_normal() { length.abs() } else { 1.0 }
}
