//! Lists of numbers, such as a weight for each site.

use std::path::Path;

use crate::error::{Result, invalid};
use crate::npy;
use crate::source::Source;
use crate::text::{self, Dialect, Line, Lines, Row, Title, is_gap, may_mark_thousands};
use crate::window::at_line;

/// Reads finite numbers: one from each line of text, after any titles and header, or the values of
/// an NPY array of shape `(n,)` or `(n, 1)`.
pub fn read(path: &Path) -> Result<Vec<f64>> {
    let source = Source::open(path)?;
    if !npy::is_npy(&source)? {
        return text::read(&source, parse);
    }
    let array = npy::Npy::open(&source)?;
    let ([len] | [len, 1]) = array.shape[..] else {
        return Err(invalid!("an array of shape {:?} is not (n,) or (n, 1)", array.shape));
    };
    let values = array.read_columns(len, 1, 1)?;
    check_finite(&values, 1, "value")?;
    Ok(values)
}

/// Refuses NaN and infinity among numbers of which each `thing` has `width`.
pub(crate) fn check_finite(values: &[f64], width: usize, thing: &str) -> Result<()> {
    match values.iter().position(|value| !value.is_finite()) {
        Some(at) => Err(invalid!(
            "{thing} {}, counting from 0: {} is not a finite number",
            at / width,
            values[at]
        )),
        None => Ok(()),
    }
}

/// What a line tells of the commas in lines such as `0,5`.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// The file has one column.
    NoComma,
    /// `0,05`, since no whole number in a second column is written `05`.
    Fraction,
    /// `1,250`.
    MaybeThousands,
    /// `0,5`.
    MaybeColumns,
    Other,
}

fn parse(lines: &mut Lines) -> Result<Vec<f64>> {
    let header = lines.take_titles(|line, _| Ok(judge(line)))?;
    let dialect = Dialect::of(&lines.sample(usize::MAX)?, None);
    let rows = lines.parse(usize::MAX, dialect, |row| parse_row(row).map(Some))?;
    let has = |form| rows.iter().any(|&(_, found)| found == form);
    if let Some(line) = lines.marks.first_comma.filter(|_| !has(Form::Fraction)) {
        let has_one_column = has(Form::NoComma) || header.is_some_and(|it| !it.text.contains(','));
        let other = match (has_one_column, has(Form::MaybeColumns), has(Form::MaybeThousands)) {
            (true, false, true) => Some("mark thousands"),
            (false, true, _) | (false, _, true) => Some("separate two columns"),
            _ => None,
        };
        if let Some(other) = other {
            let advice = "write one number a line, with a decimal point";
            let cause = format!("its comma may be a decimal comma or {other}; {advice}");
            return Err(at_line(line, cause));
        }
    }
    Ok(rows.into_iter().map(|(number, _)| number).collect())
}

/// A missing number is no title, even on the first line.
fn judge(line: &Line) -> Title {
    let row = line.split();
    let is_words = |field: &&str| field.starts_with(char::is_alphabetic) && !is_gap(field);
    let first = row.fields.iter().find(|field| !field.is_empty());
    if first.is_some_and(is_words) && !row.is_number(0) { Title::Yes } else { Title::No }
}

fn parse_row(row: &Row) -> Result<(f64, Form)> {
    let text = row.text.trim();
    let Some(part) = after_comma(text) else {
        let form = if text.contains(',') { Form::Other } else { Form::NoComma };
        return match row.fields.len() {
            1 => Ok((row.number(0)?, form)),
            columns => Err(row.error(format!("it has {columns} columns; write one number a line"))),
        };
    };
    let form = if may_mark_thousands(text) {
        Form::MaybeThousands
    } else if part.len() > 1 && part.starts_with('0') {
        Form::Fraction
    } else {
        Form::MaybeColumns
    };
    Ok((row.number_in(text).ok_or_else(|| row.error("it is not a finite number"))?, form))
}

/// What follows the comma, if the text could be one number with a decimal comma.
fn after_comma(text: &str) -> Option<&str> {
    let (whole, part) = text.trim_start_matches(['-', '+']).split_once(',')?;
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    (is_digits(whole) && is_digits(part.split(['e', 'E']).next()?)).then_some(part)
}
