//! Labels with their images.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use gpuvision_batch::Item;
use gpuvision_formats::volume::{Geometry, Volume};
use gpuvision_measure::{Channel, Labelled, View};
use gpuvision_samples::{Dim, Samples, with_samples};
use ndarray::{Axis, s};

use crate::failure::About;
use crate::reading::{Opened, Overlay};
use crate::volumes::{self, Spacing};

pub(super) struct Scene {
    pub(super) labels: Samples,
    images: Vec<Arc<Overlay>>,
    pub(super) geometry: Geometry,
    pub(super) warnings: Vec<String>,
}

/// Only the labels' shape tells an array `(y, x, channel)` from a volume.
fn channels_of<'a>(image: &'a Overlay, labels: Dim) -> Vec<Channel<'a>> {
    let of_volume = |volume: &'a Volume| {
        let Volume { samples, scale, .. } = volume;
        let (a, b, count) = samples.dim();
        let plane = |at| with_samples!(samples, array => array.slice(s![.., .., at]).insert_axis(Axis(0)).into());
        let is_picture = (1, a, b) == labels && samples.dim() != labels;
        let views =
            if is_picture { (0..count).map(plane).collect() } else { vec![View::from(samples)] };
        views.into_iter().map(move |view| {
            let mut channel = Channel::new(view);
            if let Some(scale) = scale {
                (channel.slope, channel.intercept) = (scale.slope, scale.intercept);
            }
            channel
        })
    };
    image.channels.iter().flat_map(of_volume).collect()
}

impl Scene {
    pub(super) fn read(item: Item, opened: Opened, spacing: Option<Spacing>) -> Result<Self> {
        let (volume, images) = (opened.input.volume().about(item)?, opened.overlays);
        images.iter().try_for_each(|image| image.check_cut_like(&volume))?;
        let Volume { samples: labels, geometry: own, .. } = volume;
        let mut warnings: Vec<_> =
            images.iter().filter_map(|image| image.misplaced_in(&own)).collect();
        let says_nothing = !own.is_calibrated() && own.to_world().is_none();
        let borrowed =
            images.first().filter(|_| says_nothing).map(|it| it.channels[0].geometry.clone());
        let slices = labels.dim().0;
        let geometry = Spacing::applied(spacing, borrowed.unwrap_or(own), slices).about(item)?;
        warnings.extend(volumes::missing_step(&geometry, slices));
        Ok(Self { labels, images, geometry, warnings })
    }

    /// Calls `work` with the scene as the library takes it.
    pub(super) fn with_input<T>(&self, work: impl FnOnce(&Labelled) -> T) -> T {
        let labels = View::from(&self.labels);
        let channels: Vec<_> =
            self.images.iter().flat_map(|image| channels_of(image, labels.dim())).collect();
        let mut input = Labelled::new(&labels);
        input.channels = &channels;
        (input.spacing, input.to_world) = (self.geometry.spacing(), self.geometry.to_world());
        work(&input)
    }

    /// The file of the channel with this index.
    pub(super) fn path_of(&self, channel: usize) -> &Path {
        let each = |image| std::iter::repeat_n(image, channels_of(image, self.labels.dim()).len());
        &self
            .images
            .iter()
            .map(Arc::as_ref)
            .flat_map(each)
            .nth(channel)
            .expect("it is a channel")
            .path
    }
}
