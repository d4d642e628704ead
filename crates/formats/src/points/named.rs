//! Points in the columns that a header names.

use super::row::point;
use crate::error::Result;
use crate::text::{Dialect, Line, Lines, Row, Separator};

const AXES: [&str; 3] = ["x", "y", "z"];

/// A header's names, and how the rows below it are split.
pub(crate) fn split_header<'a>(header: &'a Line, sample: &[Line]) -> (Row<'a>, Dialect) {
    let names = without_units(header.split());
    let plain: Vec<_> = sample.iter().filter(|line| !line.is_comment()).collect();
    let dialect = match plain[..] {
        [] => Dialect::of(sample, Some(&names)),
        _ => Dialect::of(plain.iter().copied(), Some(&names)),
    };
    match dialect.separator {
        Separator::Tab => (Dialect::unnamed(Separator::Tab).split(header), dialect),
        _ => (names, dialect),
    }
}

/// What `keep` makes of each row and its point.
pub(crate) fn parse<T: Send>(
    lines: &mut Lines,
    header: &Line,
    sample: &[Line],
    keep: impl Fn(&Row, [f64; 3]) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let (names, dialect) = split_header(header, sample);
    let plain: Vec<_> = sample.iter().filter(|line| !line.is_comment()).collect();
    let columns = coordinates(&names).ok_or_else(|| header.error("it does not name x, y and z"))?;
    let width = names.width();

    let any_number_in = |column| plain.iter().any(|line| dialect.split(line).is_number(column));
    // A cell that is left out moves those after it, which shows unless a number moves in.
    let after = columns.into_iter().fold(0, usize::max) + 1;
    let may_end_early = dialect.separator.keeps_places() && !any_number_in(after);
    let starts_with_names = !columns.contains(&0) && !any_number_in(0);
    let all_start_with_hash = plain.is_empty();

    let parse_row = |row: &Row| {
        let is_whole = row.cells >= width.columns || may_end_early;
        if row.fields.len() > width.columns || !is_whole {
            row.check_width(width)?;
        }
        keep(row, point(row, columns)?)
    };
    lines.parse(usize::MAX, dialect, |row| match row.hashed_name() {
        None if row.is_comment() => Ok(None),
        None => parse_row(row).map(Some),
        Some(_) if !starts_with_names || !columns.iter().any(|&it| row.is_number(it)) => Ok(None),
        Some(name) if all_start_with_hash || name.starts_with(char::is_numeric) => {
            parse_row(row).map(Some)
        }
        Some(name) => Err(row.error(format!(
            "it may be a comment or a point named #{name:.30}: put a blank after the #, or the \
             name in quotes"
        ))),
    })
}

/// How many columns a row names, if x, y and z are among them.
pub(crate) fn width(row: Row) -> Option<usize> {
    let names = without_units(row);
    coordinates(&names).map(|_| names.fields.len())
}

pub(super) fn names_an_axis(names: &Row) -> bool {
    names.fields.iter().any(|name| AXES.iter().any(|axis| has_word(name, axis)))
}

/// Between blanks, a unit after a name is not a column.
fn without_units(mut names: Row) -> Row {
    if names.separator == Separator::Blanks {
        names.fields.retain(|field| !field.starts_with(['(', '[']));
    }
    names
}

fn coordinates(names: &Row) -> Option<[usize; 3]> {
    let only = |matches: &dyn Fn(&str) -> bool| {
        let mut found = (0..names.fields.len()).filter(|&column| matches(names.fields[column]));
        found.next().filter(|_| found.next().is_none())
    };
    // `x` itself, or else the one name with that word in it, such as `X (mm)` or `pos_x`.
    let [x, y, z] = AXES.map(|axis| {
        only(&|name| name.eq_ignore_ascii_case(axis)).or_else(|| only(&|name| has_word(name, axis)))
    });
    (x != y && y != z && z != x).then_some([x?, y?, z?])
}

fn has_word(name: &str, word: &str) -> bool {
    name.split(|character: char| !character.is_alphanumeric())
        .any(|it| it.eq_ignore_ascii_case(word))
}
