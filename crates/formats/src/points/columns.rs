//! Points as columns of text, under an optional count, titles and a header.

use crate::error::{Result, invalid};
use crate::text::{Line, Lines, Row};

pub(super) fn parse(mut lines: Lines) -> Result<Vec<[f64; 3]>> {
    let preamble = Preamble::take(&mut lines);
    let first = lines.peek().ok_or_else(|| invalid!("it has no rows of x, y and z"))?.split();
    let header = preamble.header.or_else(|| {
        let comment = first.line.comment_above()?.split();
        Header::of(comment).filter(|header| header.row.fields.len() == first.fields.len())
    });

    let points = match &header {
        Some(header) => lines.parse(|row| {
            // Only commas and semicolons keep their places when the last cells are empty.
            if row.fields.len() > header.row.fields.len() || !matches!(row.separator, ',' | ';') {
                row.check_width(&header.row)?;
            }
            row.point(header.columns)
        })?,
        None => {
            let columns = if is_labelled(&first) { [1, 2, 3] } else { [0, 1, 2] };
            let points = lines.clone().parse(|row| {
                row.check_width(&first)?;
                row.point(columns)
            })?;
            if first.fields.len() > columns[2] + 1 {
                let has_comment = preamble.count.is_some() && preamble.title.is_some();
                let unknown_names = preamble.title.is_some_and(|title| {
                    first.separator != ' ' && title.split().fields.len() == first.fields.len()
                });
                if let Some(doubt) =
                    doubt(lines, &points, has_comment && columns[0] == 0, unknown_names)
                {
                    return Err(first
                        .line
                        .error(format!("{doubt}: name x, y and z in a header row")));
                }
            }
            points
        }
    };
    match preamble.count {
        Some((line, count)) if count != points.len() => {
            Err(line.error(format!("the count is {count}, but {} points follow", points.len())))
        }
        _ => Ok(points),
    }
}

/// Why the first three of many unnamed columns may not be the coordinates.
fn doubt(
    mut lines: Lines,
    points: &[[f64; 3]],
    as_in_chemistry: bool,
    unknown_names: bool,
) -> Option<&'static str> {
    let counts_from =
        |start: usize| points.iter().zip(start..).all(|(point, n)| point[0] == n as f64);
    let is_atomic_number =
        |point: &[f64; 3]| point[0].fract() == 0.0 && (1.0..=118.0).contains(&point[0]);
    if lines.all(|line| !line.content.contains(['.', '"']) && line.split().separator == ',') {
        Some("its commas may be decimal commas or separators")
    } else if points.len() > 2 && (counts_from(0) || counts_from(1)) {
        Some("the first column may be x or a row number")
    } else if as_in_chemistry && points.iter().all(is_atomic_number) {
        Some("the first column may be x or an atomic number")
    } else {
        unknown_names.then_some("the columns' names do not say which are the coordinates")
    }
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
        let column = |axis: &str| {
            let is_axis = |word: &str| word.eq_ignore_ascii_case(axis);
            only(&is_axis)
                .or_else(|| only(&|name| name.split(|c: char| !c.is_alphanumeric()).any(is_axis)))
        };
        let columns @ [x, y, z] = [column("x")?, column("y")?, column("z")?];
        (x != y && y != z && z != x).then_some(Self { row, columns })
    }
}
