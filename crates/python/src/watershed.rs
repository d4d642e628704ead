//! `gpuvision.watershed`.

use std::ops::ControlFlow;

use gpuvision_watershed::front::{self, Neighbours, RELIEFS, Request};
use gpuvision_watershed::{Error, Options, Segmenter, Volume};
use pyo3::prelude::*;

use crate::arrays::{Array, Form, shown};
use crate::failure::{blamed, raised, warn, wrong_value};
use crate::keywords::Keywords;
use crate::labels::Destination;
use crate::running::{Running, open};

#[pyfunction]
pub(crate) fn watershed<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyAny>> {
    let first = keywords.array("volume", Form::Volume)?;
    let (mask, markers) =
        (overlay(&keywords, "mask", &first)?, overlay(&keywords, "markers", &first)?);
    let samples = first.view();
    let options = options(&keywords, samples.dim().0 == 1)?;
    let request = Request { options, has_mask: mask.is_some(), has_markers: markers.is_some() };
    request.check().map_err(raised)?;

    let overlays = [&mask, &markers].map(|array| array.as_ref().map(Array::view));
    let mut volume = Volume::of_view(&samples);
    [volume.mask, volume.markers] = overlays.each_ref().map(Option::as_ref);
    volume.spacing = spacing(&keywords, first.shape.len())?;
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
    let mut options = Options::default();
    options.sigma = keywords.get("sigma")?;
    options.threshold = keywords.parsed_if_given("threshold", front::threshold)?;
    options.dark = keywords.get("dark")?;
    options.fill_holes = keywords.get("fill_holes")?;
    options.relief = keywords.word("relief", RELIEFS)?;
    options.minima =
        front::minima(keywords.get("depth")?, keywords.get("regions")?).map_err(raised)?;
    if let Some(neighbours) = keywords.parsed_if_given("connectivity", Neighbours::parse)? {
        neighbours.check(is_picture).map_err(raised)?;
        options.connectivity = neighbours.connectivity;
    }
    options.min_voxels = keywords.get("min_voxels")?;
    options.clear_border = keywords.get("clear_border")?;
    options.lines = keywords.get("lines")?;
    Ok(options)
}

/// Along x, y and z, from the order of the array's axes.
fn spacing(keywords: &Keywords, axes: usize) -> PyResult<[f64; 3]> {
    match keywords.get::<Option<Vec<f64>>>("spacing")?.as_deref() {
        None => Ok([1.0; 3]),
        Some(&[z, y, x]) if axes == 3 => Ok([x, y, z]),
        Some(&[y, x]) if axes == 2 => Ok([x, y, 1.0]),
        Some(_) => {
            Err(wrong_value("spacing", format!("expected a step for each of the {axes} axes")))
        }
    }
}

fn overlay<'py>(
    keywords: &Keywords<'py>,
    name: &str,
    volume: &Array,
) -> PyResult<Option<Array<'py>>> {
    match keywords.array_if_given(name, Form::Volume)? {
        Some(array) if array.shape != volume.shape => {
            let (own, wanted) = (shown(&array.shape), shown(&volume.shape));
            Err(wrong_value(name, format!("its shape is {own}, and the volume's is {wanted}")))
        }
        array => Ok(array),
    }
}
