//! Points as columns of text, under an optional count, titles and a header.

use crate::error::{Result, invalid};
use crate::text::{Line, Lines, Row};

const AXES: [&str; 3] = ["x", "y", "z"];

pub(super) fn parse(mut lines: Lines) -> Result<Vec<[f64; 3]>> {
    let preamble = Preamble::take(&mut lines);
    let first = lines.peek().ok_or_else(|| invalid!("it has no rows of x, y and z"))?.split();
    let header = preamble.header.or_else(|| {
        let comment = first.line.comment_above()?.split();
        Header::of(comment).filter(|header| header.row.fields.len() == first.fields.len())
    });

    let points = match header {
        Some(header) => lines.parse(|row| header.point(row))?,
        None => parse_unnamed(lines, &first, preamble.count.is_some(), preamble.title)?,
    };
    match preamble.count {
        Some((line, count)) if count != points.len() => {
            Err(line.error(format!("the count is {count}, but {} points follow", points.len())))
        }
        _ => Ok(points),
    }
}

/// Takes the first three columns of numbers, unless there is a sign that others are meant.
fn parse_unnamed(
    mut lines: Lines,
    first: &Row,
    has_count: bool,
    title: Option<Line>,
) -> Result<Vec<[f64; 3]>> {
    let start = usize::from(is_labelled(first));
    let points = lines.clone().parse(|row| {
        row.check_width(first)?;
        row.point([start, start + 1, start + 2])
    })?;

    let names = title.map(Line::split).filter(|names| names.fields.len() == first.fields.len());
    let names_an_axis =
        |names: &Row| names.fields.iter().any(|name| AXES.iter().any(|axis| has_word(name, axis)));
    let counts_from = |from: usize| points.iter().zip(from..).all(|([x, ..], n)| *x == n as f64);
    let is_atomic_number = |[x, ..]: &[f64; 3]| x.fract() == 0.0 && (1.0..=118.0).contains(x);
    let has_only_commas =
        |line: Line| !line.content.contains(['.', '"']) && line.split().separator == ',';

    let doubt = if names.as_ref().is_some_and(names_an_axis) {
        "the columns' names do not give each coordinate once"
    } else if first.fields.len() == start + 3 {
        return Ok(points);
    } else if names.is_some() && first.separator != ' ' {
        "the columns' names do not say which are the coordinates"
    } else if lines.all(has_only_commas) {
        "its commas may be decimal commas or separators"
    } else if points.len() > 2 && (counts_from(0) || counts_from(1)) {
        "the first column may be x or a row number"
    } else if has_count && title.is_some() && start == 0 && points.iter().all(is_atomic_number) {
        "the first column may be x or an atomic number"
    } else {
        return Ok(points);
    };
    Err(first.line.error(format!("{doubt}: name x, y and z in a header row")))
}

fn has_word(name: &str, word: &str) -> bool {
    name.split(|character: char| !character.is_alphanumeric())
        .any(|it| it.eq_ignore_ascii_case(word))
}

/// Whether the row has a name, such as an element's symbol, before its coordinates.
fn is_labelled(row: &Row) -> bool {
    let is_name = |field: &&str| field.starts_with(char::is_alphabetic);
    row.fields.first().is_some_and(is_name)
        && !row.is_number(0)
        && (1..4).all(|column| row.is_number(column))
}

/// What comes before the first point.
#[derive(Default)]
struct Preamble<'a> {
    count: Option<(Line<'a>, usize)>,
    header: Option<Header<'a>>,
    /// The last line of other text.
    title: Option<Line<'a>>,
}

impl<'a> Preamble<'a> {
    fn take(lines: &mut Lines<'a>) -> Self {
        let mut preamble = Self::default();
        while let Some(line) = lines.peek().filter(|_| preamble.header.is_none()) {
            let row = line.split();
            let numbers = (0..row.fields.len()).filter(|&column| row.is_number(column)).count();
            let count = row.fields.first().and_then(|field| field.parse().ok());
            if let (Some(count), 1, None) = (count, row.fields.len(), preamble.count) {
                preamble.count = Some((line, count));
            } else if preamble.is_chemistry_comment(&row, lines) {
                preamble.title = Some(line);
            } else if row.is_number(0) || is_labelled(&row) || 2 * numbers > row.fields.len() {
                // Even a broken row of numbers is not a title, which would drop it unseen.
                break;
            } else {
                preamble.header = Header::of(row);
                preamble.title = Some(line);
            }
            lines.next();
        }
        preamble
    }

    /// In chemistry's form, the line between the count and the atoms may say anything.
    fn is_chemistry_comment(&self, row: &Row, lines: &Lines) -> bool {
        self.title.is_none()
            && self.count.is_some_and(|(count, _)| row.line.number() == count.number() + 1)
            && !is_labelled(row)
            && lines.clone().nth(1).is_some_and(|next| is_labelled(&next.split()))
    }
}

/// A row that names the coordinates' columns.
struct Header<'a> {
    row: Row<'a>,
    columns: [usize; 3],
}

impl<'a> Header<'a> {
    fn of(mut row: Row<'a>) -> Option<Self> {
        if row.separator == ' ' {
            // A unit after a name is not a column.
            row.fields.retain(|field| !field.starts_with(['(', '[']));
        }
        let only = |matches: &dyn Fn(&str) -> bool| {
            let mut found = (0..row.fields.len()).filter(|&column| matches(row.fields[column]));
            found.next().filter(|_| found.next().is_none())
        };
        // `x` itself, or else the one name with that word in it, such as `X (mm)` or `pos_x`.
        let [x, y, z] = AXES.map(|axis| {
            only(&|name| name.eq_ignore_ascii_case(axis))
                .or_else(|| only(&|name| has_word(name, axis)))
        });
        let columns = [x?, y?, z?];
        (x != y && y != z && z != x).then_some(Self { row, columns })
    }

    fn point(&self, row: &Row) -> Result<[f64; 3]> {
        // Only commas and semicolons keep their places when the last cells are empty.
        if row.fields.len() > self.row.fields.len() || !matches!(row.separator, ',' | ';') {
            row.check_width(&self.row)?;
        }
        if row.fields.first().is_some_and(|label| label.eq_ignore_ascii_case("total")) {
            return Err(row.line.error("a row of totals is not a point"));
        }
        row.point(self.columns)
    }
}
