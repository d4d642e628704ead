//! Tables that go out, as dictionaries of NumPy arrays.

use gpuvision_interface::{Cell, Kind, Table};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// A table by columns, which can be made without the GIL.
pub(crate) struct Columns(Vec<(&'static str, Values)>);

enum Values {
    Integers(Vec<i64>),
    Floats(Vec<f64>),
    Bools(Vec<bool>),
    Texts(Vec<String>),
}

impl Columns {
    pub(crate) fn of(table: &dyn Table) -> Self {
        let empty = |kind| match kind {
            Kind::Integer => Values::Integers(Vec::with_capacity(table.rows())),
            Kind::Float => Values::Floats(Vec::with_capacity(table.rows())),
            Kind::Bool => Values::Bools(Vec::with_capacity(table.rows())),
            Kind::Text => Values::Texts(Vec::with_capacity(table.rows())),
        };
        let mut columns: Vec<_> =
            table.columns().iter().map(|&(name, kind)| (name, empty(kind))).collect();
        for index in 0..table.rows() {
            table.row(index, &mut |row| {
                columns.iter_mut().zip(row).for_each(|((_, values), &cell)| values.push(cell));
            });
        }
        Self(columns)
    }

    pub(crate) fn into_dict(self, py: Python) -> PyResult<Bound<PyDict>> {
        let table = PyDict::new(py);
        for (name, values) in self.0 {
            let array = match values {
                Values::Integers(values) => values.into_pyarray(py).into_any(),
                Values::Floats(values) => values.into_pyarray(py).into_any(),
                Values::Bools(values) => values.into_pyarray(py).into_any(),
                Values::Texts(values) => {
                    py.import("numpy")?.call_method1("array", (values, "str"))?
                }
            };
            table.set_item(name, array)?;
        }
        Ok(table)
    }
}

impl Values {
    fn push(&mut self, cell: Cell) {
        match (self, cell) {
            (Self::Integers(values), Cell::Integer(value)) => values.push(value as i64),
            (Self::Floats(values), Cell::Float(value)) if value.is_finite() => values.push(value),
            (Self::Floats(values), Cell::Float(_) | Cell::Empty) => values.push(f64::NAN),
            (Self::Bools(values), Cell::Bool(value)) => values.push(value),
            (Self::Texts(values), Cell::Text(text)) => values.push(text.to_owned()),
            (_, cell) => unreachable!("{cell:?} is not of its column's kind"),
        }
    }
}
