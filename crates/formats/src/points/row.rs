//! What a row of text holds: a point, perhaps after a name.

use crate::error::Result;
use crate::text::{Row, is_gap, is_garbled, is_number};

/// Whether the row has a name, such as an element's symbol, before its coordinates.
pub(super) fn is_labelled(row: &Row) -> bool {
    let is_name = |field: &&str| field.starts_with(char::is_alphabetic);
    row.fields.first().is_some_and(is_name)
        && !row.is_number(0)
        && (1..4).all(|column| row.is_number(column))
}

/// Whether a row is numbers, some or all of which may be missing.
pub(crate) fn is_data(row: &Row) -> bool {
    let (len, is_value) =
        (row.fields.len(), |it: &str| it.is_empty() || is_gap(it) || is_number(it));
    row.is_number(0)
        || is_labelled(row)
        || 2 * row.count(is_number) > len
        || row.cells > 1 && row.count(is_value) == len
        || len > 2 && row.count(|it| is_value(it) || is_garbled(it)) == len
}

/// The point in three columns, unless the row sums up the others.
pub(crate) fn point(row: &Row, columns: [usize; 3]) -> Result<[f64; 3]> {
    const SUMMARIES: [&str; 5] = ["total", "totals", "grand total", "sum", "average"];
    let is_summary = |label: &&str| SUMMARIES.iter().any(|it| it.eq_ignore_ascii_case(label));
    if row.fields.first().is_some_and(is_summary) {
        return Err(row.error("a row of totals is not a point"));
    }
    row.point(columns)
}
