//! A call's arguments. Every error names the one at fault.

use gpuvision_interface::Words;
use gpuvision_regions::Neighbours;
use gpuvision_samples::{Axis, Rect};
use pyo3::exceptions::{PyKeyError, PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PySlice, PyString};

use crate::failure::wrong_value;
use crate::layout::Layout;

#[derive(FromPyObject)]
pub(crate) struct Keywords<'py>(Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    pub(crate) fn py(&self) -> Python<'py> {
        self.0.py()
    }

    pub(crate) fn object(&self, name: &str) -> PyResult<Bound<'py, PyAny>> {
        self.0.get_item(name)?.ok_or_else(|| PyKeyError::new_err(name.to_owned()))
    }

    pub(crate) fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<T> {
        extract(name, &self.object(name)?)
    }

    /// What `read` makes of an argument, unless that is `None`.
    pub(crate) fn optional<T>(
        &self,
        name: &str,
        read: impl FnOnce(&Self, &str) -> PyResult<T>,
    ) -> PyResult<Option<T>> {
        (!self.object(name)?.is_none()).then(|| read(self, name)).transpose()
    }

    /// A word or a number, read as the command reads its text.
    pub(crate) fn parsed<T, E: std::fmt::Display>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> PyResult<T> {
        let text = match self.object(name)?.is_instance_of::<PyString>() {
            true => self.get::<String>(name)?,
            false => self.get::<f64>(name)?.to_string(),
        };
        parse(&text).map_err(|cause| wrong_value(name, format!("{cause}, not {text}")))
    }

    /// As [`Self::parsed`], unless it is `None`.
    pub(crate) fn parsed_if_given<T, E: std::fmt::Display>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> PyResult<Option<T>> {
        self.optional(name, |keywords, name| keywords.parsed(name, parse))
    }

    /// `connectivity`, unless it is `None`.
    pub(crate) fn neighbours(&self) -> PyResult<Option<Neighbours>> {
        const NAME: &str = "connectivity";
        let parse = |count: u32| {
            Neighbours::parse(&count.to_string())
                .map_err(|cause| wrong_value(NAME, format!("{cause}, not {count}")))
        };
        self.get::<Option<u32>>(NAME)?.map(parse).transpose()
    }

    pub(crate) fn word<T: Copy>(&self, name: &str, words: Words<T>) -> PyResult<T> {
        let given: String = self.get(name)?;
        words.iter().find(|(word, _)| *word == given).map(|&(_, meaning)| meaning).ok_or_else(
            || {
                let known: Vec<_> = words.iter().map(|&(word, _)| word).collect();
                wrong_value(name, format!("expected one of {}, not {given}", known.join(", ")))
            },
        )
    }

    /// `spacing` along x, y and z, from the order of an array's axes.
    pub(crate) fn spacing(&self, layout: &Layout) -> PyResult<[f64; 3]> {
        let Some(steps) = self.get::<Option<Vec<f64>>>("spacing")? else { return Ok([1.0; 3]) };
        let axes = layout.spatial();
        if steps.len() != axes.len() {
            let cause = format!("expected a step for each of the {} axes in space", axes.len());
            return Err(wrong_value("spacing", cause));
        }
        let step =
            |wanted| axes.iter().position(|&axis| axis == wanted).map_or(1.0, |at| steps[at]);
        Ok([Axis::X, Axis::Y, Axis::Z].map(step))
    }

    /// `roi`: a slice of the rows and one of the columns of a picture, in the order of its axes.
    pub(crate) fn roi(&self, layout: &Layout) -> PyResult<Option<Rect>> {
        const NAME: &str = "roi";
        let Some(slices) = self.get::<Option<[Bound<PySlice>; 2]>>(NAME)? else { return Ok(None) };
        let [rows, columns] = layout.as_y_and_x(slices);
        let [height, width] = [Axis::Y, Axis::X].map(|axis| layout.len(axis));
        let span = |slice: &Bound<PySlice>, length: usize| {
            let part = |part| extract::<Option<i64>>(NAME, &slice.getattr(part)?);
            let index = |at: i64| if at < 0 { at + length as i64 } else { at };
            let (start, stop) =
                (part("start")?.map_or(0, index), part("stop")?.map_or(length as i64, index));
            if part("step")?.unwrap_or(1) == 1
                && 0 <= start
                && start < stop
                && stop <= length as i64
            {
                return Ok((start as u32, (stop - start) as u32));
            }
            Err(wrong_value(
                NAME,
                format!(
                    "{slice} must lie inside the axis of {length}, not be empty, and have no step"
                ),
            ))
        };
        let ((y, height), (x, width)) = (span(&rows, height)?, span(&columns, width)?);
        Ok(Some(Rect { x, y, width, height }))
    }
}

/// An argument or a part of one. A number that is too large is a wrong value like any other.
pub(crate) fn extract<'py, T: FromPyObjectOwned<'py>>(
    name: &str,
    object: &Bound<'py, PyAny>,
) -> PyResult<T> {
    object.extract().map_err(Into::into).map_err(|error: PyErr| {
        let cause = error.value(object.py());
        if error.is_instance_of::<PyTypeError>(object.py()) {
            PyTypeError::new_err(format!("`{name}`: {cause}"))
        } else if error.is_instance_of::<PyOverflowError>(object.py()) {
            wrong_value(name, format!("{object} is negative or too large"))
        } else {
            wrong_value(name, cause)
        }
    })
}
