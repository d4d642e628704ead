//! `gpuvision.hough`.

use gpuvision_hough::front::{self, CONCENTRICS, Circles, POLARITIES};
use gpuvision_hough::{Detector, Error, Options};
use gpuvision_interface::Columns;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::Form;
use crate::failure::{blamed, raised};
use crate::keywords::Keywords;
use crate::running::{Running, open};
use crate::tables::into_dict;

#[pyfunction]
pub(crate) fn hough<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyDict>> {
    let picture = keywords.array("picture", Form::Picture)?;
    let (view, stream, running) =
        (picture.view(), picture.stream(), Running::new(&keywords, [&picture])?);
    let mut options = Options::default();
    options.min_radius = keywords.get("min_radius")?;
    options.max_radius = keywords.get("max_radius")?;
    options.polarity = keywords.word("polarity", POLARITIES)?;
    options.min_score = keywords.get("min_score")?;
    options.min_coverage = keywords.get("min_coverage")?;
    options.min_distance = keywords.get("min_distance")?;
    options.concentric = keywords.word("concentric", CONCENTRICS)?;
    options.max_circles = keywords.get("max_circles")?;
    options.roi = keywords.roi(view.dim())?;
    options.edge_threshold = keywords.get("edge_threshold")?;
    let pixel_size = keywords.get("pixel_size")?;
    front::check(&options, pixel_size).map_err(raised)?;

    let (height, width, channels) = view.dim();
    let table = running.detached(keywords.py(), || {
        let found =
            running.dispatch(front::cost((height * width) as u64, channels as u64), |device| {
                match open(device, stream, Detector::new, Detector::on_stream)?
                    .run_view(&view, &options)
                {
                    Err(error @ Error::Shape(_)) => Err(blamed("picture", error)),
                    outcome => Ok(outcome?),
                }
            })?;
        Ok(Columns::of(&Circles::new(&view, found.circles, pixel_size)?))
    })?;
    into_dict(keywords.py(), table)
}
