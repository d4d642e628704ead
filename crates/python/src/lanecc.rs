//! `gpuvision.label` and `gpuvision.lanes`.

use anyhow::{Context, Result};
use gpuvision_lanecc::front::{
    self,
    Form::{Picture, Volume},
    Threshold,
};
use gpuvision_lanecc::{Error, Labeler, Labeling, Options, Road, Value, View};
use ndarray::Array2;
use numpy::IntoPyArray;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arrays::Array;
use crate::failure::{raised, warn, wrong_value};
use crate::keywords::{Keywords, extract};
use crate::labels::Destination;
use crate::layout::Form;
use crate::running::{Running, open};

#[pyfunction]
pub(crate) fn label<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyAny>> {
    let mask = keywords.first_array("mask", Form::Mask)?;
    let (labels, shares) = labels_and_shares(&keywords, &mask)?;
    warn_of(&keywords, &mask, &shares).map(|()| labels)
}

/// With the share of each frame that is foreground.
pub(crate) fn labels_and_shares<'py>(
    keywords: &Keywords<'py>,
    mask: &Array<'py>,
) -> PyResult<(Bound<'py, PyAny>, Vec<f64>)> {
    let form = form_of(mask);
    let (mut options, running) = (options(keywords, mask)?, Running::new(keywords, [mask])?);
    (options.labels, options.skip_components) = (true, true);

    let (frames, (destination, mut outlet)) = (mask.frames(), Destination::of(mask)?);
    let (together, cost) = (
        if form == Picture { together(&frames[0]) } else { 1 },
        outlet.cost(front::cost(&frames[0], form, &options)),
    );
    let shares = running.detached(keywords.py(), || {
        running.dispatch_frames(frames.len(), together, cost, |device, group| {
            let (first, stream) = (group.start, outlet.stream(group.clone()));
            let mut labeler = open(device, stream.as_ref(), Labeler::new, Labeler::on_stream)?;
            let of_picture = |it: Labeling<_>| (it.labels, it.count, it.foreground_share);
            let found: Vec<_> = explained(match form {
                Picture => labeler
                    .run_frames(&frames[group], &options)
                    .map(|all| all.into_iter().map(of_picture).collect()),
                Volume => labeler
                    .run_volume(&frames[first], &options)
                    .map(|it| vec![(it.labels, it.count, it.foreground_share)]),
            })?;
            let (labels, counts, shares): (Vec<_>, Vec<_>, _) = found.into_iter().collect();
            let labels =
                labels.into_iter().collect::<Option<_>>().context("there is no label image")?;
            outlet.deliver(first, labels, counts.into_iter().fold(0, u32::max)).map(|()| shares)
        })
    })?;
    Ok((destination.finish(outlet)?, shares))
}

#[pyfunction]
pub(crate) fn lanes<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyAny>> {
    let (py, mask) = (keywords.py(), keywords.first_array("mask", Form::Picture)?);
    let (mut options, running) = (options(&keywords, &mask)?, Running::new(&keywords, [&mask])?);
    options.runs = true;
    let frame_size =
        keywords.get::<Option<[u32; 2]>>("frame_size")?.map(|sides| mask.layout.as_y_and_x(sides));
    let wanted = front::lane_options(
        keywords.get("rows")?,
        frame_size.map(|[height, width]| [width, height]),
        keywords.get("extend")?,
        keywords.get("nearest")?,
        keywords.get("max_lanes")?,
    )
    .map_err(raised)?;

    let (frames, stream) = (mask.frames(), mask.stream());
    let cost = front::cost(&frames[0], Picture, &options);
    let found = running.detached(py, || {
        running.dispatch_frames(frames.len(), together(&frames[0]), cost, |device, group| {
            let mut labeler = open(device, stream, Labeler::new, Labeler::on_stream)?;
            let found = explained(labeler.run_frames(&frames[group], &options))?;
            found.par_iter().map(|it| Ok((it.lanes(&wanted)?, it.foreground_share))).collect()
        })
    })?;
    let (roads, shares): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    warn_of(&keywords, &mask, &shares)?;
    let points = |road: Road| -> Vec<_> {
        road.lanes.into_iter().map(|lane| Array2::from(lane.points).into_pyarray(py)).collect()
    };
    let mut lanes: Vec<_> = roads.into_iter().map(points).collect();
    if mask.has_frames() {
        lanes.into_bound_py_any(py)
    } else {
        lanes.remove(0).into_bound_py_any(py)
    }
}

fn together(frame: &View) -> usize {
    let (height, width, channels) = frame.dim();
    front::frames_together((height * width * channels) as u64, frame.gpu().is_some())
}

fn explained<T>(outcome: Result<T, Error>) -> Result<T> {
    match outcome {
        Err(error @ Error::NoColours) => Err(error).context("`background` or `ignore`"),
        outcome => Ok(outcome?),
    }
}

/// Warns as of the frame that has the most foreground.
pub(crate) fn warn_of(keywords: &Keywords, mask: &Array, shares: &[f64]) -> PyResult<()> {
    let (options, most) = (options(keywords, mask)?, shares.iter().copied().fold(0.0, f64::max));
    warn(keywords.py(), front::warnings(&mask.view(), form_of(mask), false, &options, most))
}

fn form_of(mask: &Array) -> front::Form {
    if mask.layout.is_picture { Picture } else { Volume }
}

fn options(keywords: &Keywords, mask: &Array) -> PyResult<Options> {
    let form = form_of(mask);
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
    options.roi = keywords.roi(&mask.layout)?;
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
