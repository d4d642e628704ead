//! Points without a header: the first three numbers of each row, unless others may be meant.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::named::names_an_axis;
use super::preamble::Preamble;
use super::row::{is_labelled, point};
use crate::error::Result;
use crate::text::{Dialect, Line, Lines, Row, Separator, is_gap, is_garbled, is_number};

const ADVICE: &str = "name x, y and z in a header row";

pub(crate) fn parse(lines: &mut Lines, above: &Preamble, sample: &[Line]) -> Result<Vec<[f64; 3]>> {
    let Some(first) = sample.first() else { return Ok(Vec::new()) };
    let dialect = Dialect::of(sample.iter().filter(|line| !line.is_comment()), None);
    let first = dialect.split(first);
    let (start, width) = (usize::from(is_labelled(&first)), first.width());
    let (columns, is_wide) = ([start, start + 1, start + 2], width.columns > start + 3);

    // A count shows a row that was taken for a comment or a title.
    let may_be_name = |name: &str| {
        let is_likely = dialect.separator.keeps_places() || name.starts_with(char::is_numeric);
        start == 1 && above.count.is_none() && is_likely
    };
    let check_comment = |row: &Row| match row.hashed_name() {
        Some(name) if may_be_name(name) && columns.iter().all(|&column| row.is_number(column)) => {
            Err(row.error(format!("it may be a comment or a point whose name has a #: {ADVICE}")))
        }
        _ => Ok(()),
    };
    above.comment.iter().try_for_each(|line| check_comment(&dialect.split(line)))?;
    if let (Some(title), None) = (&above.title, above.count) {
        let row = dialect.split(title);
        let is_value =
            |at: &&usize| [is_number, is_gap, is_garbled].iter().any(|is| is(row.fields[**at]));
        let is_as_wide = row.fields.len() == width.columns && width.columns >= start + 3;
        if is_as_wide && columns.iter().filter(is_value).count() > 1 {
            row.point(columns)?;
            return Err(row.error(format!("it may be a title or a point: {ADVICE}")));
        }
    }

    let (mut has_points, mut next_has_fractions) = (AtomicBool::new(false), AtomicBool::new(false));
    let points = lines.parse(usize::MAX, dialect, |row| {
        if row.is_comment() {
            return check_comment(row).map(|()| None);
        }
        row.check_width(width)?;
        if is_wide {
            note(&has_points, || !row.has_only_commas());
            note(&next_has_fractions, || has_fraction(row.fields[start + 3]));
        }
        point(row, columns).map(Some)
    })?;

    let names = above.title.as_ref().map(Line::split).filter(|it| it.fields.len() == width.columns);
    let all_x = |matches: fn(f64) -> bool| points.iter().all(|&[x, ..]| matches(x));
    let doubt = if names.as_ref().is_some_and(names_an_axis) {
        "the columns' names do not give each coordinate once"
    } else if numbers_the_columns(&first)
        && points.as_flattened().iter().any(|it| it.fract() != 0.0)
    {
        "the first row may be a point or the columns' numbers"
    } else if !is_wide {
        return Ok(points);
    } else if names
        .is_some_and(|names| names.separator != Separator::Blanks || above.count.is_none())
    {
        "the columns' names do not say which are the coordinates"
    } else if !*has_points.get_mut() {
        "its commas may be decimal commas or separators"
    } else if !all_x(|x| x.fract() == 0.0 && x >= 0.0) {
        return Ok(points);
    } else if points.len() > 2 && all_x_differ(&points) {
        "the first column may be x or a row number"
    } else if above.count.is_some()
        && above.title.is_some()
        && start == 0
        && all_x(|x| (1.0..=118.0).contains(&x))
    {
        "the first column may be x or an atomic number"
    } else if *next_has_fractions.get_mut()
        && points.iter().any(|[.., z]| z.fract() != 0.0)
        && !all_x(|x| x == 0.0)
    {
        "the first column may be x or a type, since later ones look more like coordinates"
    } else {
        return Ok(points);
    };
    Err(first.error(format!("{doubt}: {ADVICE}")))
}

/// Sets a flag that threads share, without writing to it for each row.
fn note(flag: &AtomicBool, holds: impl FnOnce() -> bool) {
    if !flag.load(Relaxed) && holds() {
        flag.store(true, Relaxed);
    }
}

fn has_fraction(field: &str) -> bool {
    field.replace(',', ".").parse().is_ok_and(|number: f64| number.fract() != 0.0)
}

/// Whether the row is `0,1,2`, which pandas writes above columns that have no names.
fn numbers_the_columns(row: &Row) -> bool {
    row.separator.keeps_places()
        && row.fields.iter().enumerate().all(|(column, field)| field.parse() == Ok(column))
}

fn all_x_differ(points: &[[f64; 3]]) -> bool {
    let mut all: Vec<_> = points.iter().map(|&[x, ..]| x).collect();
    all.sort_unstable_by(f64::total_cmp);
    all.windows(2).all(|pair| pair[0] != pair[1])
}
