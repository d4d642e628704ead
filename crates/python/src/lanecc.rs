//! `gpuvision.label` and `gpuvision.lanes`.

use anyhow::{Context, Result};
use gpuvision_cuda::Stream;
use gpuvision_interface::Cost;
use gpuvision_lanecc::front::{
    self,
    Form::{Picture, Volume},
    Threshold,
};
use gpuvision_lanecc::{Error, Labeler, Options, Value};
use ndarray::Array2;
use numpy::{IntoPyArray, PyArray2};
use pyo3::prelude::*;

use crate::arrays::{Array, Form};
use crate::failure::{raised, warn, wrong_value};
use crate::keywords::{Keywords, extract};
use crate::labels::Destination;
use crate::running::{Running, open};

#[pyfunction]
pub(crate) fn label<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyAny>> {
    let mask = keywords.array("mask", Form::Mask)?;
    let form = if mask.shape.len() == 3 { Volume } else { Picture };
    let (mut options, running) =
        (options(&keywords, &mask, form)?, Running::new(&keywords, [&mask])?);
    (options.labels, options.skip_components) = (true, true);

    let (view, (destination, outlet)) = (mask.view(), Destination::of(&mask)?);
    let (labels, warnings) = running.detached(keywords.py(), || {
        let label = |labeler: &mut Labeler| match form {
            Picture => labeler
                .run_view(&view, &options)
                .map(|it| (it.labels, it.count, it.foreground_share)),
            Volume => labeler
                .run_volume(&view, &options)
                .map(|it| (it.labels, it.count, it.foreground_share)),
        };
        let (labels, count, share) =
            run(&running, outlet.stream.as_ref(), front::cost(&view, form, &options), label)?;
        let labels = outlet.deliver(labels.context("there is no label image")?, count)?;
        Ok((labels, front::warnings(&view, form, false, &options, share)))
    })?;
    warn(keywords.py(), warnings)?;
    destination.finish(labels)
}

#[pyfunction]
pub(crate) fn lanes<'py>(keywords: Keywords<'py>) -> PyResult<Vec<Bound<'py, PyArray2<f64>>>> {
    let mask = keywords.array("mask", Form::Picture)?;
    let (mut options, running) =
        (options(&keywords, &mask, Picture)?, Running::new(&keywords, [&mask])?);
    options.runs = true;
    let frame_size =
        keywords.get::<Option<[u32; 2]>>("frame_size")?.map(|[height, width]| [width, height]);
    let wanted = front::lane_options(
        keywords.get("rows")?,
        frame_size,
        keywords.get("extend")?,
        keywords.get("nearest")?,
        keywords.get("max_lanes")?,
    )
    .map_err(raised)?;

    let (view, stream) = (mask.view(), mask.stream());
    let (road, warnings) = running.detached(keywords.py(), || {
        let cost = front::cost(&view, Picture, &options);
        let found = run(&running, stream, cost, |labeler| labeler.run_view(&view, &options))?;
        let warnings = front::warnings(&view, Picture, false, &options, found.foreground_share);
        Ok((found.lanes(&wanted)?, warnings))
    })?;
    warn(keywords.py(), warnings)?;
    Ok(road
        .lanes
        .into_iter()
        .map(|lane| Array2::from(lane.points).into_pyarray(keywords.py()))
        .collect())
}

fn run<T>(
    running: &Running,
    stream: Option<&Stream>,
    cost: Cost,
    label: impl Fn(&mut Labeler) -> Result<T, Error>,
) -> Result<T> {
    running.dispatch(cost, |device| {
        match label(&mut open(device, stream, Labeler::new, Labeler::on_stream)?) {
            Err(error @ Error::NoColours) => Err(error).context("`background` or `ignore`"),
            outcome => Ok(outcome?),
        }
    })
}

fn options(keywords: &Keywords, mask: &Array, form: front::Form) -> PyResult<Options> {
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
    front::set_counts(&mut options, form, keywords.neighbours()?, keywords.get("largest")?)
        .map_err(raised)?;
    if form == Volume && !keywords.object("roi")?.is_none() {
        return Err(wrong_value("roi", "it is for pictures; slice a volume"));
    }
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
