//! A volume with its mask and markers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use gpuvision_formats::volume::{self, Selection};
use gpuvision_samples::with_samples;
use gpuvision_watershed::Volume;

use super::Watershed;
use super::args::{Args, Spacing};
use super::overlay::Overlay;
use crate::failure::About;

pub(super) struct Scan {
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
        let mut scan = Self { volume, mask, markers, misplaced };

        for (needs_picture, advice) in [
            (spacing.is_some_and(|it| it.z.is_none()), "--spacing takes three numbers"),
            (connectivity.is_some_and(|it| it.only_in_pictures), "--connectivity is 6, 18 or 26"),
        ] {
            let path = path.display();
            ensure!(scan.is_picture() || !needs_picture, "{path}: this is a 3D volume: {advice}");
        }
        if let Some(Spacing { x, y, z }) = spacing {
            let z = z.unwrap_or(scan.volume.geometry.spacing()[2]);
            scan.volume.geometry = scan.volume.geometry.with_spacing([x, y, z]);
        }
        Ok(scan)
    }

    pub(super) fn as_volume(&self) -> Volume<'_> {
        let mut volume = Volume::new(&self.volume.samples);
        if let Some(scale) = self.volume.scale {
            (volume.slope, volume.intercept) = (scale.slope, scale.intercept);
        }
        volume.spacing = self.volume.geometry.spacing();
        [volume.mask, volume.markers] =
            [&self.mask, &self.markers].map(|file| file.as_ref().map(|file| &file.samples));
        volume
    }

    pub(super) fn is_picture(&self) -> bool {
        self.volume.samples.dim().0 == 1
    }

    pub(super) fn voxels(&self) -> u64 {
        with_samples!(&self.volume.samples, array => array.len() as u64)
    }
}
