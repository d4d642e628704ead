//! Tables as CSV or JSON Lines.
//!
//! The header is written apart from the rows, so that one table can collect many inputs.

use std::io::{self, Write};

use gpuvision_interface::{Cell, Column, Table};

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

/// Where rows come from, in columns before their own.
#[derive(Clone, Copy, Default)]
pub struct Origin<'a> {
    /// The input's name.
    pub file: Option<&'a str>,
    /// The frame's number.
    pub frame: Option<usize>,
}

/// The line of column names for rows of such an origin, if the format has one.
pub fn header(format: Format, origin: Origin, columns: &[Column]) -> Vec<u8> {
    match format {
        Format::Csv => (names(origin, columns).collect::<Vec<_>>().join(",") + "\n").into_bytes(),
        Format::JsonLines => Vec::new(),
    }
}

/// Writes the rows without a header, each after its origin. In CSV a file's name gets `./` in front
/// if a spreadsheet would take it for a formula.
pub fn write_rows(
    out: impl Write,
    format: Format,
    origin: Origin,
    table: &dyn Table,
) -> io::Result<()> {
    let is_formula = |name: &&str| format == Format::Csv && name.starts_with(['=', '+', '-', '@']);
    let defused = origin.file.filter(is_formula).map(|name| format!("./{name}"));
    let file = defused.as_deref().or(origin.file).map(Cell::Text);
    let lead: Vec<_> = file.into_iter().chain(origin.frame.map(Cell::from)).collect();
    let key = |name| format!("{}:", serde_json::Value::from(name));
    let keys: Vec<String> = names(origin, &table.columns()).map(key).collect();
    write_in_blocks(out, &vec![(); table.rows()], |first, block| {
        let mut text = Vec::new();
        let for_each_row = |push: &mut dyn FnMut(&[Cell]) -> io::Result<()>| {
            (first..first + block.len()).try_for_each(|index| {
                let mut pushed = Ok(());
                table.row(index, &mut |row| pushed = push(row));
                pushed
            })
        };
        match format {
            Format::Csv => {
                let quoter = csv_core::Writer::new();
                for_each_row(&mut |row| push_csv(&mut text, &quoter, lead.iter().chain(row)))?
            }
            Format::JsonLines => {
                for_each_row(&mut |row| push_json(&mut text, &keys, lead.iter().chain(row)))?
            }
        }
        Ok(text)
    })
}

fn names<'a>(origin: Origin, columns: &[Column<'a>]) -> impl Iterator<Item = &'a str> {
    let lead = [origin.file.map(|_| "file"), origin.frame.map(|_| "frame")];
    lead.into_iter().flatten().chain(columns.iter().map(|&(name, _)| name))
}

/// A float has the shortest digits that read back as it.
fn push_csv<'a>(
    out: &mut impl Write,
    quoter: &csv_core::Writer,
    row: impl Iterator<Item = &'a Cell<'a>>,
) -> io::Result<()> {
    let (mut integers, mut floats) = (itoa::Buffer::new(), ryu::Buffer::new());
    for (column, &cell) in row.enumerate() {
        if column > 0 {
            out.write_all(b",")?;
        }
        let field = match cell {
            Cell::Text(text) if quoter.should_quote(text.as_bytes()) => {
                &format!("\"{}\"", text.replace('"', "\"\""))
            }
            Cell::Text(text) => text,
            // Faster than in 128 bits.
            Cell::Integer(value) => match i64::try_from(value) {
                Ok(value) => integers.format(value),
                Err(_) => integers.format(value),
            },
            Cell::Float(value) if value.is_finite() => floats.format_finite(value),
            Cell::Empty | Cell::Float(_) => "",
            Cell::Bool(true) => "true",
            Cell::Bool(false) => "false",
        };
        out.write_all(field.as_bytes())?;
    }
    out.write_all(b"\n")
}

fn push_json<'a>(
    out: &mut impl Write,
    keys: &[String],
    row: impl Iterator<Item = &'a Cell<'a>>,
) -> io::Result<()> {
    for (column, (key, cell)) in keys.iter().zip(row).enumerate() {
        out.write_all(if column == 0 { b"{" } else { b"," })?;
        out.write_all(key.as_bytes())?;
        match cell {
            Cell::Empty => serde_json::to_writer(&mut *out, &()),
            Cell::Text(text) => serde_json::to_writer(&mut *out, text),
            Cell::Integer(value) => serde_json::to_writer(&mut *out, value),
            Cell::Float(value) => serde_json::to_writer(&mut *out, value),
            Cell::Bool(value) => serde_json::to_writer(&mut *out, value),
        }?;
    }
    out.write_all(b"}\n")
}
