//! Tables that are held a column at a time.

use crate::table::{self, Cell, Column, Kind};

/// Columns of equal length, each under its name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Columns(Vec<(String, Values)>);

/// One column.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Values {
    /// Whole numbers.
    Integers(Vec<i64>),
    /// Numbers. NaN is an empty cell.
    Floats(Vec<f64>),
    /// True or false.
    Bools(Vec<bool>),
    /// Words.
    Texts(Vec<String>),
}

impl Columns {
    /// The column of this name.
    pub fn get(&self, name: &str) -> Option<&Values> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, values)| values)
    }

    /// The columns in their order.
    pub fn into_vec(self) -> Vec<(String, Values)> {
        self.0
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.0.first().map_or(0, |(_, values)| match values {
            Values::Integers(values) => values.len(),
            Values::Floats(values) => values.len(),
            Values::Bools(values) => values.len(),
            Values::Texts(values) => values.len(),
        })
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[doc(hidden)]
    pub fn new(columns: Vec<(String, Values)>) -> Self {
        Self(columns)
    }

    #[doc(hidden)]
    pub fn of(table: &dyn table::Table) -> Self {
        let empty = |kind| match kind {
            Kind::Integer => Values::Integers(Vec::with_capacity(table.rows())),
            Kind::Float => Values::Floats(Vec::with_capacity(table.rows())),
            Kind::Bool => Values::Bools(Vec::with_capacity(table.rows())),
            Kind::Text => Values::Texts(Vec::with_capacity(table.rows())),
        };
        let mut columns: Vec<_> =
            table.columns().iter().map(|&(name, kind)| (name.to_owned(), empty(kind))).collect();
        for index in 0..table.rows() {
            table.row(index, &mut |row| {
                columns.iter_mut().zip(row).for_each(|((_, values), &cell)| values.push(cell));
            });
        }
        Self(columns)
    }

    /// The tables of frames 0, 1 and so on as one, after a column `frame`.
    #[doc(hidden)]
    pub fn of_frames(tables: Vec<Self>) -> Self {
        let numbers = (0..).zip(&tables).flat_map(|(frame, table)| vec![frame; table.len()]);
        let frames = ("frame".to_owned(), Values::Integers(numbers.collect()));
        let joined = tables.into_iter().reduce(|mut all, next| {
            all.0.iter_mut().zip(next.0).for_each(|((_, all), (_, next))| all.append(next));
            all
        });
        Self([frames].into_iter().chain(joined.unwrap_or_default().0).collect())
    }
}

impl Values {
    fn append(&mut self, more: Self) {
        match (self, more) {
            (Self::Integers(values), Self::Integers(more)) => values.extend(more),
            (Self::Floats(values), Self::Floats(more)) => values.extend(more),
            (Self::Bools(values), Self::Bools(more)) => values.extend(more),
            (Self::Texts(values), Self::Texts(more)) => values.extend(more),
            _ => unreachable!("a column keeps its kind"),
        }
    }

    fn push(&mut self, cell: Cell) {
        match (self, cell) {
            (Self::Integers(values), Cell::Integer(value)) => values.push(value as i64),
            (Self::Floats(values), Cell::Float(value)) if value.is_finite() => values.push(value),
            (Self::Floats(values), Cell::Integer(value)) => values.push(value as f64),
            (Self::Floats(values), Cell::Float(_) | Cell::Empty) => values.push(f64::NAN),
            (Self::Bools(values), Cell::Bool(value)) => values.push(value),
            (Self::Texts(values), Cell::Text(text)) => values.push(text.to_owned()),
            (_, cell) => unreachable!("{cell:?} is not of its column's kind"),
        }
    }
}

impl table::Table for Columns {
    fn columns(&self) -> Vec<Column<'_>> {
        let kind = |values: &Values| match values {
            Values::Integers(_) => Kind::Integer,
            Values::Floats(_) => Kind::Float,
            Values::Bools(_) => Kind::Bool,
            Values::Texts(_) => Kind::Text,
        };
        self.0.iter().map(|(name, values)| (name.as_str(), kind(values))).collect()
    }

    fn rows(&self) -> usize {
        self.len()
    }

    fn row(&self, index: usize, take: &mut dyn FnMut(&[Cell])) {
        let cells = self.0.iter().map(|(_, values)| match values {
            Values::Integers(values) => Cell::Integer(values[index].into()),
            Values::Floats(values) => Cell::Float(values[index]),
            Values::Bools(values) => Cell::Bool(values[index]),
            Values::Texts(values) => Cell::Text(&values[index]),
        });
        take(&cells.collect::<Vec<_>>());
    }
}
