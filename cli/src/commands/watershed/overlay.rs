//! A mask or markers, which are laid over a volume voxel by voxel.

use std::path::{Path, PathBuf};

use anyhow::Result;
use gpuvision_formats::volume::{self, Geometry, Volume};
use gpuvision_samples::Samples;

use crate::failure::About;

pub(super) struct Overlay {
    pub(super) path: PathBuf,
    pub(super) samples: Samples,
    geometry: Geometry,
}

impl Overlay {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let Volume { samples, geometry, .. } = volume::read_labels(path, None).about(path)?;
        Ok(Self { path: path.to_owned(), samples, geometry })
    }

    /// Whether its own frame puts its voxels elsewhere than this one does.
    pub(super) fn is_misplaced_in(&self, frame: &Geometry) -> bool {
        !self.geometry.lies_on(frame)
    }
}
