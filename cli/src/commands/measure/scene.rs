//! Labels with their images.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use gpuvision_formats::volume::{self, Geometry, Selection, Volume};
use gpuvision_measure::{Channel, Labelled, View};
use gpuvision_samples::{Dim, Samples, with_samples};
use ndarray::{Axis, s};

use super::Measure;
use crate::failure::About;
use crate::volumes::{self, Spacing};

pub(super) struct Image {
    pub(super) path: PathBuf,
    channels: Vec<Volume>,
}

pub(super) struct Scene {
    pub(super) labels: Samples,
    pub(super) images: Vec<Arc<Image>>,
    pub(super) geometry: Geometry,
    pub(super) warnings: Vec<String>,
}

impl Image {
    pub(super) fn read(path: &Path, frame: Option<usize>) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            channels: volume::read_channels(path, frame).about(path)?,
        })
    }

    /// Only the labels' shape tells an array `(y, x, channel)` from a volume.
    pub(super) fn channels<'a>(&'a self, labels: Dim) -> Vec<Channel<'a>> {
        let of_volume = |volume: &'a Volume| {
            let Volume { samples, scale, .. } = volume;
            let (a, b, count) = samples.dim();
            let plane = |at| with_samples!(samples, array => array.slice(s![.., .., at]).insert_axis(Axis(0)).into());
            let is_picture = (1, a, b) == labels && samples.dim() != labels;
            let views = if is_picture {
                (0..count).map(plane).collect()
            } else {
                vec![View::from(samples)]
            };
            views.into_iter().map(move |view| {
                let mut channel = Channel::new(view);
                if let Some(scale) = scale {
                    (channel.slope, channel.intercept) = (scale.slope, scale.intercept);
                }
                channel
            })
        };
        self.channels.iter().flat_map(of_volume).collect()
    }
}

impl Scene {
    pub(super) fn read(job: &Measure, path: &Path) -> Result<Self> {
        let selection = Selection { frame: job.args.frame, channel: job.args.channel };
        let Volume { samples: labels, geometry: own, .. } =
            volume::read_labels(path, Some(selection)).about(path)?;
        let images = job.images.iter().filter_map(|image| image.of(path).transpose());
        let images: Vec<_> = images.collect::<Result<_>>()?;

        let misplaced = images.iter().filter(|image| !image.channels[0].geometry.lies_on(&own));
        let mut warnings: Vec<_> = misplaced.map(|image| volumes::misplaced(&image.path)).collect();
        let says_nothing = !own.is_calibrated() && own.to_world().is_none();
        let borrowed =
            images.first().filter(|_| says_nothing).map(|it| it.channels[0].geometry.clone());
        let slices = labels.dim().0;
        let geometry =
            Spacing::applied(job.args.spacing, borrowed.unwrap_or(own), slices).about(path)?;
        warnings.extend(volumes::missing_step(&geometry, slices));
        Ok(Self { labels, images, geometry, warnings })
    }

    /// Calls `work` with the scene as the library takes it.
    pub(super) fn with_input<T>(&self, work: impl FnOnce(&Labelled) -> T) -> T {
        let labels = View::from(&self.labels);
        let channels: Vec<_> =
            self.images.iter().flat_map(|image| image.channels(labels.dim())).collect();
        let mut input = Labelled::new(&labels);
        input.channels = &channels;
        (input.spacing, input.to_world) = (self.geometry.spacing(), self.geometry.to_world());
        work(&input)
    }

    /// The file of the channel with this index.
    pub(super) fn path_of(&self, channel: usize) -> &Path {
        let each =
            |image| std::iter::repeat_n(image, Image::channels(image, self.labels.dim()).len());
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
