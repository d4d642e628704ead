//! A 3x3 matrix, such as a camera's homography.

use std::path::Path;

use crate::error::{Result, invalid};
use crate::npy;
use crate::numbers::check_finite;
use crate::source::Source;
use crate::text::{self, Line, Lines, Row};

/// Reads nine finite numbers, row by row: from text with three, one or nine a line, in brackets or
/// not, or from an NPY array.
pub fn read(path: &Path) -> Result<[[f64; 3]; 3]> {
    let source = Source::open(path)?;
    let values = if npy::is_npy(&source)? {
        read_array(&source)?
    } else {
        let bare = text::read(&source, without_brackets)?;
        text::parse(bare.as_bytes(), parse)?
    };
    match values.as_chunks() {
        (&[first, second, third], []) => Ok([first, second, third]),
        _ => Err(invalid!("it has {} numbers, and a homography has 9", values.len())),
    }
}

fn read_array(source: &Source) -> Result<Vec<f64>> {
    let array = npy::Array::open(source)?;
    let ([3, 3] | [1, 3, 3] | [9] | [9, 1] | [1, 9]) = array.shape[..] else {
        return Err(invalid!("an array of shape {:?} is not (3, 3) or (9,)", array.shape));
    };
    let values = array.read_columns(3, 3, 3)?;
    check_finite(&values, 1, "value")?;
    Ok(values)
}

/// The text without the punctuation of JSON, NumPy, OpenCV and MATLAB, each line in its place.
fn without_brackets(lines: Lines) -> Result<String> {
    const MAX_LINES: usize = 100;
    if lines.clone().nth(MAX_LINES).is_some() {
        return Err(invalid!("it has over {MAX_LINES} lines, and a homography has 9 numbers"));
    }
    let (mut bare, mut number, mut depth) = (String::new(), 1, 0_usize);
    let has_brackets = lines.clone().any(|line| line.content.contains('[') && !is_title(&line));
    for line in lines {
        bare.extend((number..line.number()).map(|_| '\n'));
        number = line.number();
        if !has_brackets {
            bare.push_str(line.content);
            continue;
        }
        // What is outside the brackets is a name or a type: `H = array([...], dtype=float32)`.
        for character in line.content.chars() {
            match character {
                '[' => depth += 1,
                ']' => depth = depth.saturating_sub(1),
                _ => {}
            }
            let is_blank = depth == 0 || matches!(character, '[' | ']' | ',' | ';');
            bare.push(if is_blank { ' ' } else { character });
        }
    }
    Ok(bare)
}

/// Whether a line is words, with no number among them or in brackets after them.
fn is_title(line: &Line) -> bool {
    let opens_list = |rest: &str| !rest.trim_start().starts_with(char::is_alphabetic);
    let row = line.split();
    let len = row.fields.len();
    let rest_are_numbers = matches!(len, 3 | 9) && (1..len).all(|at| row.is_number(at));
    line.content.trim_start_matches(['"', ',', ';']).starts_with(char::is_alphabetic)
        && !line.content.split('[').skip(1).any(opens_list)
        && !row.is_number(0)
        && !rest_are_numbers
}

fn parse(mut lines: Lines) -> Result<Vec<f64>> {
    lines.split_off(lines.clone().take_while(is_title).count());
    let rows: Vec<Row> = lines.map(Line::split).collect();
    let mut values = Vec::new();
    for row in &rows {
        for column in 0..row.fields.len() {
            values.push(row.number(column)?);
        }
    }
    // pandas names the columns by their numbers.
    if values.len() == 12 && rows.len() == 4 && values.starts_with(&[0.0, 1.0, 2.0]) {
        values.drain(..3);
    }
    if values.len() == 9 && (3..=4).contains(&rows.len()) {
        rows.iter().try_for_each(|row| row.check_width(&rows[0]))?;
    }
    Ok(values)
}
