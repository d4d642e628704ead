//! Lists of numbers, such as a weight for each site.

use std::path::Path;

use crate::error::Result;
use crate::source::Source;
use crate::text::{self, Lines, Row};

/// Reads a finite number from each line of a text file, after a header if it has one.
pub fn read(path: &Path) -> Result<Vec<f64>> {
    text::read(&Source::open(path)?, parse)
}

fn parse(mut lines: Lines) -> Result<Vec<f64>> {
    if lines.peek().is_some_and(|line| !line.split().is_number(0)) {
        lines.next();
    }
    lines.parse(|row: &Row| match row.fields.len() {
        1 => row.number(0),
        columns => Err(row.line.error(format!(
            "it has {columns} columns; write one number a line, with a decimal point"
        ))),
    })
}
