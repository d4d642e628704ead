//! A volume with its mask and markers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use gpuvision_formats::volume::{self, Selection};
use gpuvision_samples::with_samples;

use super::Watershed;
use super::args::{Args, Spacing};
use super::overlay::Overlay;
use crate::failure::{About, flagged};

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

        ensure!(
            scan.is_picture() || spacing.is_none_or(|it| it.z.is_some()),
            "{}: this is a 3D volume: --spacing takes three numbers",
            path.display()
        );
        connectivity
            .map_or(Ok(()), |it| it.check(scan.is_picture()))
            .map_err(flagged)
            .about(path)?;
        if let Some(Spacing { x, y, z }) = spacing {
            let z = z.unwrap_or(scan.volume.geometry.spacing()[2]);
            scan.volume.geometry = scan.volume.geometry.with_spacing([x, y, z]);
        }
        Ok(scan)
    }

    pub(super) fn is_picture(&self) -> bool {
        self.volume.samples.dim().0 == 1
    }

    pub(super) fn voxels(&self) -> u64 {
        with_samples!(&self.volume.samples, array => array.len() as u64)
    }
}
