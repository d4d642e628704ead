//! `gpuvision.hough`.

use gpuvision_hough::front::{self, CONCENTRICS, Circles, Layout, POLARITIES, SHAPES};
use gpuvision_hough::{Detector, Error, Options};
use gpuvision_interface::Columns;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::failure::{blamed, raised};
use crate::keywords::Keywords;
use crate::layout::Form;
use crate::running::{Running, open};
use crate::tables;

#[pyfunction]
pub(crate) fn hough<'py>(keywords: Keywords<'py>) -> PyResult<Bound<'py, PyDict>> {
    let picture = keywords.first_array("picture", Form::Picture)?;
    let (frames, stream, running) =
        (picture.frames(), picture.stream(), Running::new(&keywords, [&picture])?);
    let mut options = Options::default();
    options.shape = keywords.word("shape", SHAPES)?;
    options.tolerance = keywords.get("tolerance")?;
    options.min_radius = keywords.get("min_radius")?;
    options.max_radius = keywords.get("max_radius")?;
    options.polarity = keywords.word("polarity", POLARITIES)?;
    options.min_score = keywords.get("min_score")?;
    options.min_coverage = keywords.get("min_coverage")?;
    options.min_distance = keywords.get("min_distance")?;
    options.concentric = keywords.word("concentric", CONCENTRICS)?;
    options.outermost = keywords.get("outermost")?;
    options.max_circles = keywords.get("max_circles")?;
    options.roi = keywords.roi(&picture.layout)?;
    options.edge_threshold = keywords.get("edge_threshold")?;
    let pixel_size = keywords.get("pixel_size")?;
    front::check(&options, pixel_size).map_err(raised)?;

    let layout = Layout { shape: options.shape, pixel_size };
    let (pixels, channels) = (picture.layout.points(), frames[0].dim().2 as u64);
    let together = front::frames_together(pixels * channels, stream.is_some());
    let tables = running.detached(keywords.py(), || {
        running.dispatch_frames(
            frames.len(),
            together,
            front::cost(pixels, channels, &options),
            |device, group| {
                let mut detector = open(device, stream, Detector::new, Detector::on_stream)?;
                let found = match detector.run_frames(&frames[group.clone()], &options) {
                    Err(error @ Error::Shape(_)) => return Err(blamed("picture", error)),
                    found => found?.into_iter().map(|found| found.circles).collect(),
                };
                let tables = Circles::of_frames(&frames[group], found, layout)?;
                Ok(tables.iter().map(|table| Columns::of(table)).collect())
            },
        )
    })?;
    tables::of_frames(&picture, tables)
}
