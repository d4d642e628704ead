//! `gpuvision.watershed`.

use std::ops::ControlFlow;

use gpuvision_watershed::front::{self, Given, RELIEFS, Request};
use gpuvision_watershed::{Error, Options, Segmenter, Volume};
use pyo3::prelude::*;

use crate::failure::{blamed, raised, warn};
use crate::keywords::Keywords;
use crate::labels::Destination;
use crate::layout::Form;
use crate::running::{Running, open};

#[pyfunction]
pub(crate) fn watershed<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyAny>> {
    let first = keywords.first_array("volume", Form::Volume)?;
    let overlay =
        |name| keywords.optional(name, |all, name| first.overlay(name, all.object(name)?));
    let (mask, markers) = (overlay("mask")?, overlay("markers")?);
    let frames = first.frames();
    let options = options(&keywords, frames[0].dim().0 == 1)?;
    let request = Request { options, has_mask: mask.is_some(), has_markers: markers.is_some() };
    request.check().map_err(raised)?;

    let overlays_of =
        |frame| [&mask, &markers].map(|array| array.as_ref().map(|it| it.frame(frame)));
    let overlays: Vec<_> = (0..frames.len()).map(overlays_of).collect();
    let spacing = keywords.spacing(&first.layout)?;
    let running = Running::new(&keywords, [&first].into_iter().chain(&mask).chain(&markers))?;
    let cost = request.cost(first.layout.points(), frames[0].sample_type());

    let (destination, mut outlet) = Destination::of(&first)?;
    let warnings = running.detached(keywords.py(), || {
        running.dispatch_frames(frames.len(), 1, cost, |device, alone| {
            let (frame, stream) = (alone.start, outlet.stream(alone));
            let mut volume = Volume::of_view(&frames[frame]);
            [volume.mask, volume.markers] = overlays[frame].each_ref().map(Option::as_ref);
            volume.spacing = spacing;
            let mut segmenter =
                open(device, stream.as_ref(), Segmenter::new, Segmenter::on_stream)?;
            let found = match segmenter
                .run_view(&volume, &request.options, |_| ControlFlow::Continue(()))
            {
                Err(error @ Error::Markers(_)) => return Err(blamed("markers", error)),
                outcome => outcome?,
            };
            let warnings = Vec::from_iter(request.warning(&found));
            outlet.deliver(frame, vec![found.labels], found.greatest_label).map(|()| warnings)
        })
    })?;
    warn(keywords.py(), warnings.into_iter().take(1))?;
    destination.finish(outlet)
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
