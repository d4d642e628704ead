//! Results as rows under named columns.

/// What a column holds, even if it has no rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Whole numbers, in every row.
    Integer,
    /// Numbers, of which any may be missing.
    Float,
    /// True or false.
    Bool,
    /// Words, or values of several kinds.
    Text,
}

/// A column's name and kind.
pub type Column<'a> = (&'a str, Kind);

/// One value in a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    /// No value.
    Empty,
    /// Text.
    Text(&'a str),
    /// A whole number.
    Integer(i128),
    /// A number. One that is not finite counts as none in a file.
    Float(f64),
    /// True or false.
    Bool(bool),
}

/// Rows that are made on demand, on any thread.
pub trait Table: Sync {
    /// Its columns.
    fn columns(&self) -> Vec<Column<'_>>;

    /// The number of rows.
    fn rows(&self) -> usize;

    /// Hands `take` the cell of each column in one row.
    fn row(&self, index: usize, take: &mut dyn FnMut(&[Cell]));
}

macro_rules! cell_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl<'a> From<$type> for Cell<'a> {
            fn from(value: $type) -> Self {
                Self::$variant(value as _)
            }
        }
    )*};
}

cell_from!(
    u32 => Integer, u64 => Integer, usize => Integer, f64 => Float, bool => Bool, &'a str => Text
);

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}
