//! A 3x3 matrix, such as a camera's homography.

use std::path::Path;

use crate::error::{Result, invalid};
use crate::npy;
use crate::numbers::check_finite;
use crate::source::Source;
use crate::text::{self, Dialect, Line, Lines, Row, is_gap};
use crate::window::MAX_SPAN;

const MAX_LINES: usize = 100;

/// Reads nine finite numbers, row by row: from text with three, one or nine a line, in brackets or
/// not, or from an NPY array.
pub fn read(path: &Path) -> Result<[[f64; 3]; 3]> {
    let source = Source::open(path)?;
    let values =
        if npy::is_npy(&source)? { read_array(&source)? } else { text::read(&source, parse)? };
    match values.as_chunks() {
        (&[first, second, third], []) => Ok([first, second, third]),
        _ => Err(invalid!("it has {} numbers, and a homography has 9", values.len())),
    }
}

fn read_array(source: &Source) -> Result<Vec<f64>> {
    let array = npy::Npy::open(source)?;
    let ([3, 3] | [1, 3, 3] | [9] | [9, 1] | [1, 9]) = array.shape[..] else {
        return Err(invalid!("an array of shape {:?} is not (3, 3) or (9,)", array.shape));
    };
    let values = array.read_columns(3, 3, 3)?;
    check_finite(&values, 1, "value")?;
    Ok(values)
}

fn parse(lines: &mut Lines) -> Result<Vec<f64>> {
    let mut all = take_all(lines)?;
    // Only in one list with commas do the lines' ends mean nothing.
    let count = |mark| all.iter().map(|line| line.text.matches(mark).count()).sum::<usize>();
    let is_wrapped = count('[') == 1 && count(',') >= 8 && count(';') == 0;
    let dialect = if all.iter().any(|line| line.text.contains('[') && !is_title(line)) {
        blank_all_but_lists(&mut all);
        Dialect::BLANKS
    } else {
        all.drain(..all.iter().take_while(|line| is_title(line)).count());
        Dialect::of(&all, None)
    };
    let rows = all.iter().map(|line| dialect.split(line));
    let rows: Vec<Row> = rows.filter(|row| !row.fields.is_empty()).collect();
    let mut values = Vec::new();
    for row in &rows {
        for column in 0..row.fields.len() {
            values.push(row.number(column)?);
        }
        lines.marks.add(row.marks.get());
    }
    // pandas names the columns by their numbers.
    if values.len() == 12 && rows.len() == 4 && values.starts_with(&[0.0, 1.0, 2.0]) {
        values.drain(..3);
    }
    // Five to eight lines of nine numbers may be fewer numbers with decimal commas.
    let may_shift =
        rows.len() < 5 || rows.iter().any(|row| row.fields.len() > 1 && row.has_only_commas());
    if values.len() == 9 && rows.len() > 2 && may_shift && !is_wrapped {
        rows.iter().try_for_each(|row| row.check_width(rows[0].width()))?;
    }
    Ok(values)
}

/// The lines, without their comments.
fn take_all(lines: &mut Lines) -> Result<Vec<Line>> {
    let (mut all, mut len) = (Vec::new(), 0);
    while let Some(line) = lines.take()? {
        len += line.text.len();
        if all.len() == MAX_LINES || len > MAX_SPAN {
            return Err(invalid!(
                "it has over {MAX_LINES} lines or 1 MB, and a homography has 9 numbers"
            ));
        }
        all.push(Line { text: Dialect::BLANKS.split(&line).text.to_owned(), ..line });
    }
    Ok(all)
}

/// Blanks the punctuation of JSON, NumPy, OpenCV and MATLAB, and what is outside their brackets,
/// which is a name or a type: `H = array([...], dtype=float32)`.
fn blank_all_but_lists(lines: &mut [Line]) {
    let mut depth = 0_usize;
    let mut blank = |character| {
        match character {
            '[' => depth += 1,
            ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 || matches!(character, '[' | ']' | ',' | ';') { ' ' } else { character }
    };
    for line in lines {
        line.text = line.text.chars().map(&mut blank).collect();
    }
}

/// Whether a line is words, with no number among them or in brackets after them.
fn is_title(line: &Line) -> bool {
    let opens_list = |rest: &str| !rest.trim_start().starts_with(char::is_alphabetic);
    let row = line.split();
    let len = row.fields.len();
    let rest_are_numbers = matches!(len, 3 | 9) && (1..len).all(|at| row.is_number(at));
    line.text.trim_start().trim_start_matches(['"', ',', ';']).starts_with(char::is_alphabetic)
        && !line.text.split('[').skip(1).any(opens_list)
        && !row.is_number(0)
        && !rest_are_numbers
        && row.count(is_gap) < len
}
