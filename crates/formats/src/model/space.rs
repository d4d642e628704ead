//! NRRD's way to place a volume: a named frame and a map into it.

use super::affine::{Affine, flip_rows};

const RAS: &str = "right-anterior-superior";

/// A frame and the volume's place in it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Space {
    pub(crate) name: Option<String>,
    pub(crate) to_world: Affine,
}

impl Space {
    pub(crate) fn in_ras(to_world: Affine) -> Self {
        Self { name: Some(RAS.into()), to_world }
    }

    /// The map into NIfTI's frame.
    pub(crate) fn to_ras(&self) -> Affine {
        flip_rows(self.to_world, self.axes_against_ras())
    }

    /// How many of its first axes run the other way. As in ITK, a frame that is not anatomical
    /// counts as LPS.
    fn axes_against_ras(&self) -> usize {
        match self.name.as_deref().map(str::to_lowercase).as_deref() {
            Some(RAS | "ras") => 0,
            Some("left-anterior-superior" | "las") => 1,
            _ => 2,
        }
    }

    /// The signs of the directions that ITK assumes where a file gives none, which are LPS's.
    pub(crate) fn default_directions(&self) -> [f64; 3] {
        [0, 1, 2].map(|axis| if (self.axes_against_ras()..2).contains(&axis) { -1.0 } else { 1.0 })
    }
}
