//! The words for a connectivity.

use gpuvision_interface::{Mistake, require};

use crate::Connectivity;

/// A connectivity as users give it: the number of a voxel's neighbours.
#[derive(Clone, Copy)]
pub struct Neighbours {
    /// What it means.
    pub connectivity: Connectivity,
    only_in_pictures: bool,
}

impl Neighbours {
    /// Reads the number.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let connectivity = match text {
            "4" | "6" => Connectivity::Faces,
            "18" => Connectivity::Edges,
            "8" | "26" => Connectivity::Corners,
            _ => return Err("expected 6, 18 or 26; for a picture 4 or 8"),
        };
        Ok(Self { connectivity, only_in_pictures: matches!(text, "4" | "8") })
    }

    /// Refuses a picture's numbers for a volume.
    pub fn check(self, is_picture: bool) -> Result<(), Mistake> {
        let suits = is_picture || !self.only_in_pictures;
        require(suits, "this is a 3D volume: `connectivity` is 6, 18 or 26")
    }
}
