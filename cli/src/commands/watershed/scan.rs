//! A volume with its mask and markers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use gpuvision_formats::volume::{self, Selection};
use gpuvision_samples::with_samples;

use super::Watershed;
use super::args::Args;
use super::overlay::Overlay;
use crate::failure::{About, flagged};
use crate::volumes::Spacing;

pub(super) struct Scan {
    pub(super) path: PathBuf,
    pub(super) volume: volume::Volume,
    pub(super) mask: Option<Arc<Overlay>>,
    pub(super) markers: Option<Arc<Overlay>>,
    /// Those of the two whose frame is not the one in the volume's file.
    pub(super) misplaced: Vec<PathBuf>,
}

impl Scan {
    pub(super) fn read(job: &Watershed, path: &Path) -> Result<Self> {
        let Args { frame, channel, spacing, connectivity, .. } = *job.args;
        let volume = volume::read(path, Selection { frame, channel }).about(path)?;
        let (mask, markers) = (job.mask.of(path)?, job.markers.of(path)?);
        let overlays = [&mask, &markers].into_iter().flatten();
        let misplaced = overlays.filter(|overlay| overlay.is_misplaced_in(&volume.geometry));
        let misplaced = misplaced.map(|overlay| overlay.path.clone()).collect();
        let mut scan = Self { path: path.to_owned(), volume, mask, markers, misplaced };

        connectivity
            .map_or(Ok(()), |it| it.check(scan.slices() == 1))
            .map_err(flagged)
            .about(path)?;
        let slices = scan.slices();
        scan.volume.geometry =
            Spacing::applied(spacing, scan.volume.geometry, slices).about(path)?;
        Ok(scan)
    }

    pub(super) fn slices(&self) -> usize {
        self.volume.samples.dim().0
    }

    pub(super) fn voxels(&self) -> u64 {
        with_samples!(&self.volume.samples, array => array.len() as u64)
    }
}
