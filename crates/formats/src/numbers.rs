//! Lists of numbers, such as a weight for each site.

use std::path::Path;

use crate::error::{Result, invalid};
use crate::npy;
use crate::source::Source;
use crate::text::{self, Line, Lines, Row};

/// What stands for a missing number, and so is no title even on the first line.
const GAPS: [&str; 4] = ["n/a", "NA", "null", "None"];

/// Reads finite numbers: one from each line of text, after any titles and header, or the values of
/// an NPY array of shape `(n,)` or `(n, 1)`.
pub fn read(path: &Path) -> Result<Vec<f64>> {
    let source = Source::open(path)?;
    if !npy::is_npy(&source)? {
        return text::read(&source, parse);
    }
    let array = npy::Array::open(&source)?;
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

fn parse(mut lines: Lines) -> Result<Vec<f64>> {
    let is_title = |line: &Line| {
        let start = line.content.trim_start_matches(['"', ',', ';']);
        let is_gap = GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(start.trim_end_matches('"')));
        start.starts_with(char::is_alphabetic) && !is_gap && !line.split().is_number(0)
    };
    let header = lines.split_off(lines.clone().take_while(is_title).count()).last();
    let has_decimal_commas = has_decimal_commas(header, &lines)?;
    lines.parse(|row: &Row| match (row.fields.len(), around_comma(row.line)) {
        (1, _) => row.number(0),
        (_, Some(_)) if has_decimal_commas => {
            Row { fields: vec![row.line.content], ..*row }.number(0)
        }
        (_, Some(_)) => Err(row.line.error(
            "its comma may be a decimal comma or separate two columns; write one number a line, \
             with a decimal point",
        )),
        (columns, None) => {
            Err(row.line.error(format!("it has {columns} columns; write one number a line")))
        }
    })
}

/// Whether the commas in lines such as `0,5` can only be decimal ones.
fn has_decimal_commas(header: Option<Line>, lines: &Lines) -> Result<bool> {
    let mut pairs = lines.clone().filter_map(around_comma);
    let Some(first) = lines.clone().find(|&line| around_comma(line).is_some()) else {
        return Ok(false);
    };
    let may_be_thousands = |(whole, part): (&str, &str)| {
        whole.len() <= 3 && !whole.starts_with('0') && part.len() == 3
    };
    let has_one_column =
        header.into_iter().chain(lines.clone()).any(|it| !it.content.contains(','));
    if has_one_column && pairs.clone().all(may_be_thousands) {
        return Err(first.error("its comma may be a decimal comma or mark thousands"));
    }
    // No whole number in a second column is written `05`.
    let is_fraction = |pair @ (_, part): (&str, &str)| {
        part.len() > 1 && part.starts_with('0') && !may_be_thousands(pair)
    };
    Ok(has_one_column || pairs.any(is_fraction))
}

/// What is on each side of the comma, if the line could be one number with a decimal comma.
fn around_comma(line: Line<'_>) -> Option<(&str, &str)> {
    let (whole, part) = line.content.trim_start_matches(['-', '+']).split_once(',')?;
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    (is_digits(whole) && is_digits(part.split(['e', 'E']).next()?)).then_some((whole, part))
}
