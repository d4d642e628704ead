//! Tables as CSV or JSON Lines.
//!
//! The header is written apart from the rows, so that one table can collect many inputs.

use std::io::{self, Write};

use crate::blocks::write_in_blocks;

/// A format for tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Comma-separated values under a header.
    Csv,
    /// One JSON object a row.
    JsonLines,
}

impl Format {
    /// The extensions that name each format.
    pub const EXTENSIONS: &[(&str, Self)] = &[("csv", Self::Csv), ("jsonl", Self::JsonLines)];
}

/// One value in a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    /// Nothing in CSV, `null` in JSON.
    Empty,
    /// Text, quoted as the format needs.
    Text(&'a str),
    /// A path. In CSV it gets `./` in front if a spreadsheet would take it for a formula.
    FileName(&'a str),
    /// A whole number.
    Integer(i128),
    /// The shortest digits that read back as this number; empty if it is not finite.
    Float(f64),
    /// `true` or `false`.
    Bool(bool),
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

/// Writes the line of column names, if the format has one.
pub fn write_header(mut out: impl Write, format: Format, columns: &[&str]) -> io::Result<()> {
    let mut rows = Rows::new(format, columns);
    if format == Format::Csv {
        rows.push(&columns.iter().copied().map(Cell::Text).collect::<Vec<_>>())?;
    }
    out.write_all(&rows.into_text()?)
}

/// Writes the row that `push` gives for each item and its index, without a header.
pub fn write_rows<T: Sync>(
    out: impl Write,
    format: Format,
    columns: &[&str],
    items: &[T],
    push: impl Fn(&mut Rows, usize, &T) -> io::Result<()> + Sync,
) -> io::Result<()> {
    write_in_blocks(out, items, |first, block| {
        let mut rows = Rows::new(format, columns);
        (first..).zip(block).try_for_each(|(index, item)| push(&mut rows, index, item))?;
        rows.into_text()
    })
}

/// The text of some consecutive rows.
pub struct Rows(Encoder);

enum Encoder {
    Csv { writer: Box<csv::Writer<Vec<u8>>>, path: String },
    JsonLines { text: Vec<u8>, keys: Vec<String> },
}

impl Rows {
    fn new(format: Format, columns: &[&str]) -> Self {
        let text = Vec::new();
        Self(match format {
            Format::Csv => {
                Encoder::Csv { writer: csv::Writer::from_writer(text).into(), path: String::new() }
            }
            Format::JsonLines => {
                let key = |&name: &&str| format!("{}:", serde_json::Value::from(name));
                Encoder::JsonLines { text, keys: columns.iter().map(key).collect() }
            }
        })
    }

    /// Adds a row, which has one cell for each column.
    pub fn push(&mut self, row: &[Cell]) -> io::Result<()> {
        match &mut self.0 {
            Encoder::Csv { writer, path } => Ok(push_csv(writer, path, row)?),
            Encoder::JsonLines { text, keys } => push_json(text, keys, row),
        }
    }

    fn into_text(self) -> io::Result<Vec<u8>> {
        match self.0 {
            Encoder::Csv { writer, .. } => writer.into_inner().map_err(|error| error.into_error()),
            Encoder::JsonLines { text, .. } => Ok(text),
        }
    }
}

fn push_csv(out: &mut csv::Writer<impl Write>, path: &mut String, row: &[Cell]) -> csv::Result<()> {
    let (mut integers, mut floats) = (itoa::Buffer::new(), ryu::Buffer::new());
    for &cell in row {
        out.write_field(match cell {
            Cell::FileName(name) if name.starts_with(['=', '+', '-', '@']) => {
                path.clear();
                path.extend(["./", name]);
                path.as_str()
            }
            Cell::Text(text) | Cell::FileName(text) => text,
            Cell::Integer(value) => integers.format(value),
            Cell::Float(value) if value.is_finite() => floats.format_finite(value),
            Cell::Empty | Cell::Float(_) => "",
            Cell::Bool(true) => "true",
            Cell::Bool(false) => "false",
        })?;
    }
    out.write_record(None::<&[u8]>)
}

fn push_json(out: &mut impl Write, keys: &[String], row: &[Cell]) -> io::Result<()> {
    debug_assert_eq!(keys.len(), row.len());
    for (column, (key, cell)) in keys.iter().zip(row).enumerate() {
        out.write_all(if column == 0 { b"{" } else { b"," })?;
        out.write_all(key.as_bytes())?;
        match cell {
            Cell::Empty => serde_json::to_writer(&mut *out, &()),
            Cell::Text(text) | Cell::FileName(text) => serde_json::to_writer(&mut *out, text),
            Cell::Integer(value) => serde_json::to_writer(&mut *out, value),
            Cell::Float(value) => serde_json::to_writer(&mut *out, value),
            Cell::Bool(value) => serde_json::to_writer(&mut *out, value),
        }?;
    }
    out.write_all(b"}\n")
}
