//! `gpuvision.watershed`.

use std::ops::ControlFlow;

use gpuvision_watershed::front::{self, Given, RELIEFS, Request};
use gpuvision_watershed::{Error, Options, Segmenter, Volume};
use pyo3::prelude::*;

use crate::arrays::{Array, Form};
use crate::failure::{blamed, raised, warn};
use crate::keywords::Keywords;
use crate::labels::Destination;
use crate::running::{Running, open};

#[pyfunction]
pub(crate) fn watershed<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyAny>> {
    let first = keywords.array("volume", Form::Volume)?;
    let overlay =
        |name| keywords.optional(name, |all, name| first.overlay(name, all.object(name)?));
    let (mask, markers) = (overlay("mask")?, overlay("markers")?);
    let samples = first.view();
    let options = options(&keywords, samples.dim().0 == 1)?;
    let request = Request { options, has_mask: mask.is_some(), has_markers: markers.is_some() };
    request.check().map_err(raised)?;

    let overlays = [&mask, &markers].map(|array| array.as_ref().map(Array::view));
    let mut volume = Volume::of_view(&samples);
    [volume.mask, volume.markers] = overlays.each_ref().map(Option::as_ref);
    volume.spacing = keywords.spacing(first.shape.len())?;
    let running = Running::new(&keywords, [&first].into_iter().chain(&mask).chain(&markers))?;
    let cost = request.cost(first.shape.iter().product::<usize>() as u64, samples.sample_type());

    let (destination, outlet) = Destination::of(&first)?;
    let (labels, warning) = running.detached(keywords.py(), || {
        let found = running.dispatch(cost, |device| {
            let mut segmenter =
                open(device, outlet.stream.as_ref(), Segmenter::new, Segmenter::on_stream)?;
            match segmenter.run_view(&volume, &request.options, |_| ControlFlow::Continue(())) {
                Err(error @ Error::Markers(_)) => Err(blamed("markers", error)),
                outcome => Ok(outcome?),
            }
        })?;
        let warning = request.warning(&found);
        Ok((outlet.deliver(found.labels, found.greatest_label)?, warning))
    })?;
    warn(keywords.py(), warning)?;
    destination.finish(labels)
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
