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
    table(&keywords, &options(&keywords, false)?, |found| found.regions)
}

#[pyfunction]
pub(crate) fn contacts<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyDict>> {
    table(&keywords, &options(&keywords, true)?, |found| found.contacts.unwrap_or_default())
}

pub(crate) fn options(keywords: &Keywords, of_contacts: bool) -> PyResult<Options> {
    let mut options = Options::default();
    options.columns = if of_contacts { Some(Vec::new()) } else { keywords.get("columns")? };
    options.contacts = of_contacts;
    Ok(options)
}

fn table<'py>(
    keywords: &Keywords<'py>,
    options: &Options,
    table_of: fn(Measurements) -> Columns,
) -> PyResult<Bound<'py, PyDict>> {
    let labels = keywords.first_array("labels", Form::Volume)?;
    let tables = each_frame(keywords, &labels, options, |mut measurer, input| {
        measurer.run(input, options).map(table_of)
    })?;
    tables::of_frames(&labels, tables)
}

pub(crate) fn images<'py>(
    keywords: &Keywords<'py>,
    options: &Options,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    if options.contacts { Ok(Vec::new()) } else { keywords.get("image") }
}

/// What `work` makes of each frame, on the device that suits these options.
pub(crate) fn each_frame<'py, T: Send>(
    keywords: &Keywords<'py>,
    labels: &Array<'py>,
    options: &Options,
    work: impl Fn(Measurer, &Labelled) -> Result<T, Error> + Sync,
) -> PyResult<Vec<T>> {
    let images = images(keywords, options)?.into_iter().map(|it| labels.overlay("image", it));
    let images: Vec<_> = images.collect::<PyResult<_>>()?;
    let arrays = || [labels].into_iter().chain(&images);
    let (running, stream) = (Running::new(keywords, arrays())?, arrays().find_map(Array::stream));

    let (views, spacing) = (labels.frames(), keywords.spacing(&labels.layout)?);
    let channels_of = |frame| images.iter().map(|image| Channel::new(image.frame(frame))).collect();
    let channels: Vec<Vec<_>> = (0..views.len()).map(channels_of).collect();
    let input = |frame: usize| {
        let mut input = Labelled::new(&views[frame]);
        (input.channels, input.spacing) = (&channels[frame], spacing);
        input
    };
    running.detached(keywords.py(), || {
        running.dispatch_frames(views.len(), 1, front::cost(&input(0), options), |device, frame| {
            let measurer = open(device, stream, Measurer::new, Measurer::on_stream)?;
            match work(measurer, &input(frame.start)) {
                Err(error @ Error::Labels(_)) => Err(blamed("labels", error)),
                outcome => Ok(vec![outcome?]),
            }
        })
    })
}
