//! `gpuvision.watershed`.

use std::ops::ControlFlow;

use gpuvision_cuda::View;
use gpuvision_interface::Cost;
use gpuvision_watershed::front::{self, Given, RELIEFS, Request};
use gpuvision_watershed::{Error, Options, Segmenter, Volume};
use pyo3::prelude::*;

use crate::arrays::Array;
use crate::failure::{blamed, raised, warn};
use crate::keywords::Keywords;
use crate::labels::Destination;
use crate::layout::Form;
use crate::running::{Running, open};

#[pyfunction]
pub(crate) fn watershed<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyAny>> {
    let (labels, warnings) = Flood::new(&keywords)?.run()?;
    warn(keywords.py(), warnings.into_iter().take(1)).map(|()| labels)
}

/// A call's arguments, checked.
pub(crate) struct Flood<'py> {
    pub(crate) first: Array<'py>,
    mask: Option<Array<'py>>,
    markers: Option<Array<'py>>,
    pub(crate) request: Request,
    pub(crate) spacing: [f64; 3],
    pub(crate) running: Running,
}

/// One frame of the volume, and of its mask and markers.
pub(crate) struct Frame<'a> {
    samples: View<'a>,
    overlays: [Option<View<'a>>; 2],
    spacing: [f64; 3],
}

impl Frame<'_> {
    pub(crate) fn volume(&self) -> Volume<'_, View<'_>> {
        let mut volume = Volume::of_view(&self.samples);
        [volume.mask, volume.markers] = self.overlays.each_ref().map(Option::as_ref);
        volume.spacing = self.spacing;
        volume
    }
}

impl<'py> Flood<'py> {
    pub(crate) fn new(keywords: &Keywords<'py>) -> PyResult<Self> {
        let first = keywords.first_array("volume", Form::Volume)?;
        let overlay =
            |name| keywords.optional(name, |all, name| first.overlay(name, all.object(name)?));
        let (mask, markers) = (overlay("mask")?, overlay("markers")?);
        let options = options(keywords, first.view().dim().0 == 1)?;
        let request = Request { options, has_mask: mask.is_some(), has_markers: markers.is_some() };
        request.check().map_err(raised)?;
        let spacing = keywords.spacing(&first.layout)?;
        let running = Running::new(keywords, [&first].into_iter().chain(&mask).chain(&markers))?;
        Ok(Self { first, mask, markers, request, spacing, running })
    }

    pub(crate) fn frames(&self) -> Vec<Frame<'_>> {
        let frame = |(index, samples)| {
            let overlays = [&self.mask, &self.markers].map(|it| Some(it.as_ref()?.frame(index)));
            Frame { samples, overlays, spacing: self.spacing }
        };
        self.first.frames().into_iter().enumerate().map(frame).collect()
    }

    pub(crate) fn cost(&self) -> Cost {
        self.request.cost(self.first.layout.points(), self.first.view().sample_type())
    }

    /// The labels, and the frames' warnings.
    pub(crate) fn run(&self) -> PyResult<(Bound<'py, PyAny>, Vec<String>)> {
        let (Self { first, request, running, .. }, frames) = (self, self.frames());
        let (destination, mut outlet) = Destination::of(first)?;
        let cost = outlet.cost(self.cost());
        let warnings = running.detached(first.given.py(), || {
            running.dispatch_frames(frames.len(), 1, cost, |device, alone| {
                let (frame, stream) = (alone.start, outlet.stream(alone));
                let mut segmenter =
                    open(device, stream.as_ref(), Segmenter::new, Segmenter::on_stream)?;
                let go_on = |_| ControlFlow::Continue(());
                let found =
                    match segmenter.run_view(&frames[frame].volume(), &request.options, go_on) {
                        Err(error @ Error::Markers(_)) => return Err(blamed("markers", error)),
                        outcome => outcome?,
                    };
                let warnings = Vec::from_iter(request.warning(&found));
                outlet.deliver(frame, vec![found.labels], found.greatest_label).map(|()| warnings)
            })
        })?;
        Ok((destination.finish(outlet)?, warnings))
    }
}

fn options(keywords: &Keywords, is_picture: bool) -> PyResult<Options> {
    let given = Given {
        auto: keywords.get("auto")?,
        bright: keywords.get("bright")?,
        dark: keywords.get("dark")?,
        sigma: keywords.get("sigma")?,
        relief: keywords.optional("relief", |keywords, name| keywords.word(name, RELIEFS))?,
        min_voxels: keywords.get("min_voxels")?,
    };
    let mut options = given.options().map_err(raised)?;
    options.threshold = keywords.parsed_if_given("threshold", front::threshold)?;
    options.fill_holes = keywords.get("fill_holes")?;
    options.minima =
        front::minima(keywords.get("depth")?, keywords.get("regions")?).map_err(raised)?;
    if let Some(neighbours) = keywords.neighbours()? {
        neighbours.check(is_picture).map_err(raised)?;
        options.connectivity = neighbours.connectivity;
    }
    options.clear_border = keywords.get("clear_border")?;
    options.lines = keywords.get("lines")?;
    Ok(options)
}
