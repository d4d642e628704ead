//! NRRD's way to place a volume: a named frame and a map into it.

use super::affine::{Affine, flip_rows};

/// A frame and the volume's place in it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Space {
    pub(crate) name: Option<String>,
    pub(crate) to_world: Affine,
}

impl Space {
    /// The map into NIfTI's frame. As in ITK, a frame that is not anatomical counts as LPS.
    pub(crate) fn to_ras(&self) -> Affine {
        let flipped = match self.name.as_deref().map(str::to_lowercase).as_deref() {
            Some("right-anterior-superior" | "ras") => 0,
            Some("left-anterior-superior" | "las") => 1,
            _ => 2,
        };
        flip_rows(self.to_world, flipped)
    }
}
