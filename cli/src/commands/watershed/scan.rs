//! A volume with its mask and markers.

use std::sync::Arc;

use anyhow::Result;
use gpuvision_batch::Item;
use gpuvision_formats::volume::Volume;
use gpuvision_samples::with_samples;

use super::args::Args;
use crate::failure::{About, flagged};
use crate::reading::{Opened, Overlay};
use crate::volumes::Spacing;

pub(super) struct Scan {
    pub(super) volume: Volume,
    pub(super) mask: Option<Arc<Overlay>>,
    pub(super) markers: Option<Arc<Overlay>>,
    /// A warning for each of the two whose frame is not the one in the volume's file.
    pub(super) misplaced: Vec<String>,
    /// Whether an output needs all its labels on the host at once.
    pub(super) needs_all_labels: bool,
}

impl Scan {
    pub(super) fn read(
        item: Item,
        Opened { input, overlays }: Opened,
        args: &Args,
    ) -> Result<Self> {
        let mut volume = input.volume().about(item)?;
        overlays.iter().try_for_each(|it| it.check_cut_like(&volume))?;
        let misplaced =
            overlays.iter().filter_map(|it| it.misplaced_in(&volume.geometry)).collect();
        let mut overlays = overlays.into_iter();
        let [mask, markers] =
            [&args.mask, &args.markers].map(|given| given.as_ref().and_then(|_| overlays.next()));

        let slices = volume.samples.dim().0;
        args.connectivity
            .map_or(Ok(()), |it| it.check(slices == 1))
            .map_err(flagged)
            .about(item)?;
        volume.geometry = Spacing::applied(args.spacing, volume.geometry, slices).about(item)?;
        Ok(Self { volume, mask, markers, misplaced, needs_all_labels: false })
    }

    pub(super) fn slices(&self) -> usize {
        self.volume.samples.dim().0
    }

    pub(super) fn voxels(&self) -> u64 {
        with_samples!(&self.volume.samples, array => array.len() as u64)
    }
}
