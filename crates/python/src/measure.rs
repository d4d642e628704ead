//! `gpuvision.measure` and `gpuvision.contacts`.

use gpuvision_measure::{Channel, Error, Labelled, Measurements, Measurer, Options, front};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Array, Form};
use crate::failure::blamed;
use crate::keywords::Keywords;
use crate::running::{Running, open};
use crate::tables::into_dict;

#[pyfunction]
pub(crate) fn measure<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyDict>> {
    let mut options = Options::default();
    options.columns = keywords.get("columns")?;
    into_dict(keywords.py(), run(&keywords, keywords.get("image")?, &options)?.regions)
}

#[pyfunction]
pub(crate) fn contacts<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyDict>> {
    let mut options = Options::default();
    (options.columns, options.contacts) = (Some(Vec::new()), true);
    into_dict(keywords.py(), run(&keywords, Vec::new(), &options)?.contacts.unwrap_or_default())
}

fn run<'py>(
    keywords: &Keywords<'py>,
    images: Vec<Bound<'py, PyAny>>,
    options: &Options,
) -> PyResult<Measurements> {
    let labels = keywords.array("labels", Form::Volume)?;
    let images: Vec<_> =
        images.into_iter().map(|image| labels.overlay("image", image)).collect::<PyResult<_>>()?;
    let arrays = || [&labels].into_iter().chain(&images);
    let (running, stream) = (Running::new(keywords, arrays())?, arrays().find_map(Array::stream));

    let (view, channels): (_, Vec<_>) =
        (labels.view(), images.iter().map(|image| Channel::new(image.view())).collect());
    let mut input = Labelled::new(&view);
    (input.channels, input.spacing) = (&channels, keywords.spacing(labels.shape.len())?);
    running.detached(keywords.py(), || {
        running.dispatch(front::cost(&input, options), |device| {
            match open(device, stream, Measurer::new, Measurer::on_stream)?.run(&input, options) {
                Err(error @ Error::Labels(_)) => Err(blamed("labels", error)),
                outcome => Ok(outcome?),
            }
        })
    })
}
