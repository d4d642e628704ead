//! `gpuvision.label` and `gpuvision.lanes`.

use anyhow::{Context, Result};
use gpuvision_cuda::{DeviceArray, Stream, View};
use gpuvision_lanecc::front::{self, CONNECTIVITIES, Threshold};
use gpuvision_lanecc::{Error, Labeler, Labeling, Options, Value};
use ndarray::Array2;
use numpy::{IntoPyArray, PyArray2};
use pyo3::prelude::*;

use crate::arrays::{Array, Form};
use crate::failure::{raised, warn};
use crate::keywords::{Keywords, extract};
use crate::labels::Destination;
use crate::running::{Running, open};

#[pyfunction]
pub(crate) fn label<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyAny>> {
    let mask = keywords.array("mask", Form::Plane)?;
    let (mut options, running) = (options(&keywords, &mask)?, Running::new(&keywords, [&mask])?);
    (options.labels, options.skip_components) = (true, true);

    let (view, (destination, outlet)) = (mask.view(), Destination::of(&mask)?);
    let (labels, warnings) = running.detached(keywords.py(), || {
        let (found, warnings) = run(&running, outlet.stream.as_ref(), &view, &options)?;
        Ok((
            outlet.deliver(found.labels.context("there is no label image")?, found.count)?,
            warnings,
        ))
    })?;
    warn(keywords.py(), warnings)?;
    destination.finish(labels)
}

#[pyfunction]
pub(crate) fn lanes<'py>(keywords: Keywords<'py>) -> PyResult<Vec<Bound<'py, PyArray2<f64>>>> {
    let mask = keywords.array("mask", Form::Picture)?;
    let (mut options, running) = (options(&keywords, &mask)?, Running::new(&keywords, [&mask])?);
    options.runs = true;
    let frame_size =
        keywords.get::<Option<[u32; 2]>>("frame_size")?.map(|[height, width]| [width, height]);
    let wanted = front::lane_options(keywords.get("rows")?, frame_size, keywords.get("max_lanes")?)
        .map_err(raised)?;

    let (view, stream) = (mask.view(), mask.stream());
    let (road, warnings) = running.detached(keywords.py(), || {
        let (found, warnings) = run(&running, stream, &view, &options)?;
        Ok((found.lanes(&wanted)?, warnings))
    })?;
    warn(keywords.py(), warnings)?;
    Ok(road
        .lanes
        .into_iter()
        .map(|lane| Array2::from(lane.points).into_pyarray(keywords.py()))
        .collect())
}

fn run(
    running: &Running,
    stream: Option<&Stream>,
    mask: &View,
    options: &Options,
) -> Result<(Labeling<DeviceArray<u32>>, Vec<String>)> {
    let found = running.dispatch(front::cost(mask, options), |device| {
        match open(device, stream, Labeler::new, Labeler::on_stream)?.run_view(mask, options) {
            Err(error @ Error::NoColours) => Err(error).context("`background` or `ignore`"),
            outcome => Ok(outcome?),
        }
    })?;
    let warnings = front::warnings(mask, false, options, &found);
    Ok((found, warnings))
}

fn options(keywords: &Keywords, mask: &Array) -> PyResult<Options> {
    let background =
        keywords.optional("background", |keywords, name| value(name, &keywords.object(name)?))?;
    let threshold = keywords.parsed_if_given("threshold", Threshold::parse)?;
    let ignored = keywords.object("ignore")?;
    let ignored = if ignored.len().is_ok() { extract("ignore", &ignored)? } else { vec![ignored] };

    let mut options = Options::default();
    options.foreground =
        front::foreground(background, threshold, mask.full_scale()).map_err(raised)?;
    options.ignored =
        ignored.iter().map(|given| value("ignore", given)).collect::<PyResult<_>>()?;
    options.by_value = keywords.get("by_value")?;
    options.connectivity = keywords.word("connectivity", CONNECTIVITIES)?;
    options.roi = keywords.roi(mask.view().dim())?;
    options.min_area = keywords.get("min_area")?;
    options.min_extent = keywords.get("min_extent")?;
    Ok(options)
}

/// A number, or red, green and blue.
fn value(name: &str, given: &Bound<PyAny>) -> PyResult<Value> {
    match given.len() {
        Ok(_) => extract(name, given).map(Value::Colour),
        Err(_) => extract(name, given).map(Value::Grey),
    }
}
