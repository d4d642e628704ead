//! `gpuvision.evolve`.

use gpuvision_evolve::front::{self, EFFORTS, Given, KINDS};
use gpuvision_evolve::{Drawing, Error, Evolution, Evolver, Film, Task};
use gpuvision_samples::with_samples;
use numpy::{IntoPyArray, PyArray3};
use pyo3::prelude::*;

use crate::arrays::Array;
use crate::failure::{blamed, raised, warn, wrong_value};
use crate::keywords::Keywords;
use crate::layout::Form;
use crate::running::Running;

/// The SVG, the JSON, and the errors of the colours and of alpha.
type Drawn = (String, String, f64, f64);

/// Returns a drawing for each frame.
#[pyfunction]
pub(crate) fn evolve(keywords: Keywords) -> PyResult<Vec<Drawn>> {
    let picture = keywords.first_array("picture", Form::Picture)?;
    let importance = keywords.array_if_given("importance", Form::Picture)?;
    let running = Running::new(&keywords, [&picture].into_iter().chain(&importance))?;
    let given = Given {
        shapes: keywords.get("shapes")?,
        kind: keywords.optional("shape", |keywords, name| keywords.word(name, KINDS))?,
        alpha: keywords.parsed_if_given("alpha", front::alpha)?,
        stroke_width: keywords.parsed_if_given("stroke_width", front::pen)?,
        palette: keywords.parsed_if_given("palette", front::palette)?,
        background: keywords.parsed_if_given("background", front::background)?,
        effort: keywords.word("effort", EFFORTS)?,
        generations: keywords.get("generations")?,
        population: keywords.get("population")?,
        size: keywords.get("size")?,
        seed: keywords.get("seed")?,
    };
    let resumed = keywords.get::<Option<String>>("resume")?.map(|json| Drawing::from_json(&json));
    let resumed = resumed.transpose().map_err(|error| wrong_value("resume", error))?;
    let mut options = given.options(resumed.as_ref()).map_err(raised)?;
    let look = front::look(keywords.get("blur")?).map_err(raised)?;

    let (frames, white, importance) =
        (picture.frames(), picture.full_scale(), importance.as_ref().map(Array::view));
    let tasks: Vec<_> = running.detached(keywords.py(), || {
        if let Some(view) = importance {
            options.importance = Some(
                with_samples!(CowSamples: view.to_host()?, array => array.into_owned().into()),
            );
        }
        let task = |frame| match Task::of_view(frame, white, &options) {
            Err(error @ Error::NothingImportant) => Err(blamed("importance", error)),
            task => Ok(task?),
        };
        frames.iter().map(task).collect()
    })?;
    warn(keywords.py(), tasks.iter().find_map(front::warning))?;
    running.interruptible(keywords.py(), move |running, interrupt| {
        let (frames, mut film) = (Vec::from_iter(&tasks), Film::default());
        let search =
            |device| Ok(Evolver::new(device)?.run_film(&mut film, &frames, |_| interrupt.flow())?);
        let drawn = |found: Evolution| {
            let (mut svg, mut json) = (Vec::new(), Vec::new());
            found.drawing.write_svg(&mut svg, look)?;
            found.drawing.write_json(&mut json)?;
            Ok((String::from_utf8(svg)?, String::from_utf8(json)?, found.rmse, found.alpha_rmse))
        };
        running.dispatch(tasks[0].cost(), search)?.into_iter().map(drawn).collect()
    })
}

#[pyfunction]
pub(crate) fn render<'py>(
    py: Python<'py>,
    json: &str,
    blur: f64,
) -> PyResult<Bound<'py, PyArray3<u8>>> {
    let (drawing, look) =
        (Drawing::from_json(json).map_err(raised)?, front::look(blur).map_err(raised)?);
    gpuvision_dispatch::check_room(drawing.bytes_to_render()).map_err(raised)?;
    Ok(py.detach(|| drawing.render(look.blur)).map_err(raised)?.into_pyarray(py))
}
