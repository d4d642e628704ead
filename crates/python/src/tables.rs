//! Tables that go out, as dictionaries of NumPy arrays.

use gpuvision_interface::{Columns, Values};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::Array;

/// The tables of an array's frames as one, which has the column `frame` if the array has that axis.
pub(crate) fn of_frames<'py>(
    array: &Array<'py>,
    mut tables: Vec<Columns>,
) -> PyResult<Bound<'py, PyDict>> {
    let table = if array.has_frames() { Columns::of_frames(tables) } else { tables.remove(0) };
    into_dict(array.given.py(), table)
}

pub(crate) fn into_dict(py: Python, columns: Columns) -> PyResult<Bound<PyDict>> {
    let table = PyDict::new(py);
    for (name, values) in columns.into_vec() {
        let array = match values {
            Values::Integers(values) => values.into_pyarray(py).into_any(),
            Values::Floats(values) => values.into_pyarray(py).into_any(),
            Values::Bools(values) => values.into_pyarray(py).into_any(),
            Values::Texts(values) => py.import("numpy")?.call_method1("array", (values, "str"))?,
            _ => unreachable!("these are all the kinds"),
        };
        table.set_item(name, array)?;
    }
    Ok(table)
}
