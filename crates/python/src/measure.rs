//! `gpuvision.measure` and `gpuvision.contacts`.

use gpuvision_interface::Columns;
use gpuvision_measure::{Channel, Error, Labelled, Measurements, Measurer, Options, front};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::Array;
use crate::failure::blamed;
use crate::keywords::Keywords;
use crate::layout::Form;
use crate::running::{Running, open};
use crate::tables;

#[pyfunction]
pub(crate) fn measure<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyDict>> {
    let mut options = Options::default();
    options.columns = keywords.get("columns")?;
    run(&keywords, keywords.get("image")?, &options, |found| found.regions)
}

#[pyfunction]
pub(crate) fn contacts<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyDict>> {
    let mut options = Options::default();
    (options.columns, options.contacts) = (Some(Vec::new()), true);
    run(&keywords, Vec::new(), &options, |found| found.contacts.unwrap_or_default())
}

fn run<'py>(
    keywords: &Keywords<'py>,
    images: Vec<Bound<'py, PyAny>>,
    options: &Options,
    table_of: fn(Measurements) -> Columns,
) -> PyResult<Bound<'py, PyDict>> {
    let labels = keywords.first_array("labels", Form::Volume)?;
    let images: Vec<_> =
        images.into_iter().map(|image| labels.overlay("image", image)).collect::<PyResult<_>>()?;
    let arrays = || [&labels].into_iter().chain(&images);
    let (running, stream) = (Running::new(keywords, arrays())?, arrays().find_map(Array::stream));

    let (views, spacing) = (labels.frames(), keywords.spacing(&labels.layout)?);
    let channels_of = |frame| images.iter().map(|image| Channel::new(image.frame(frame))).collect();
    let channels: Vec<Vec<_>> = (0..views.len()).map(channels_of).collect();
    let input = |frame: usize| {
        let mut input = Labelled::new(&views[frame]);
        (input.channels, input.spacing) = (&channels[frame], spacing);
        input
    };
    let tables = running.detached(keywords.py(), || {
        running.dispatch_frames(views.len(), 1, front::cost(&input(0), options), |device, frame| {
            match open(device, stream, Measurer::new, Measurer::on_stream)?
                .run(&input(frame.start), options)
            {
                Err(error @ Error::Labels(_)) => Err(blamed("labels", error)),
                outcome => Ok(vec![table_of(outcome?)]),
            }
        })
    })?;
    tables::of_frames(&labels, tables)
}
