//! Rows of numbers as people save them: the one reader behind every text format.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::blocks::write_in_blocks;
use crate::error::{Error, Result, invalid};
use crate::source::Source;

/// The most sites, vertices or tets: their indices are `i32` on the device.
pub(crate) const MAX_ROWS: usize = i32::MAX as usize;
/// How much text one thread parses at a time.
const BLOCK_LEN: usize = 1 << 20;

pub(crate) struct Text<'a> {
    content: &'a str,
    has_decimal_point: AtomicBool,
    /// The offset of the first line with a decimal comma.
    first_decimal_comma: AtomicUsize,
}

/// Decompresses and decodes a file, and has `parse` read its lines.
pub(crate) fn read<T>(source: &Source, parse: impl FnOnce(Lines) -> Result<T>) -> Result<T> {
    self::parse(&source.inflated()?, parse)
}

/// The whole of a text file, decompressed and decoded.
pub fn read_text(path: &Path) -> Result<String> {
    read(&Source::open(path)?, |lines| Ok(lines.text.content.to_owned()))
}

/// Decodes text, and has `parse` read its lines.
pub(crate) fn parse<T>(bytes: &[u8], parse: impl FnOnce(Lines) -> Result<T>) -> Result<T> {
    let (content, ..) = encoding_rs::UTF_8.decode(bytes);
    if content.contains('\0') {
        return Err(invalid!("it is not text: it has NUL bytes"));
    }
    let text = Text {
        content: &content,
        has_decimal_point: false.into(),
        first_decimal_comma: usize::MAX.into(),
    };
    let parsed = parse(Lines { text: &text, start: 0, end: content.len() })?;
    match text.first_decimal_comma.load(Relaxed) {
        offset if offset < usize::MAX && text.has_decimal_point.load(Relaxed) => {
            Err(text
                .error(offset, "a comma in a number may mark thousands, since others have a point"))
        }
        _ => Ok(parsed),
    }
}

impl Text<'_> {
    /// Lines are counted only when one has to be named.
    fn line_number(&self, offset: usize) -> usize {
        let before = &self.content[..offset];
        1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count()
    }

    fn error(&self, offset: usize, cause: impl Display) -> Error {
        invalid!("line {}: {cause}", self.line_number(offset))
    }
}

/// The lines of a stretch of text that hold more than separators and a comment.
#[derive(Clone)]
pub(crate) struct Lines<'a> {
    text: &'a Text<'a>,
    start: usize,
    end: usize,
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        while self.start < self.end {
            let offset = self.start;
            self.start = self.line_end(offset);
            let line = &self.text.content[offset..self.start];
            let comment =
                memchr::memchr_iter(b'#', line.as_bytes()).find(|&at| starts_comment(line, at));
            let content = line[..comment.unwrap_or(line.len())].trim();
            if content.contains(|character| !matches!(character, ',' | ';' | '"' | ' ' | '\t')) {
                return Some(Line { text: self.text, offset, content });
            }
        }
        None
    }
}

/// Whether the `#` at `at` opens a comment, which a spreadsheet's mark for a failed cell does not.
fn starts_comment(line: &str, at: usize) -> bool {
    const FAILED_CELLS: [&str; 6] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"];
    line[..at].chars().next_back().is_none_or(char::is_whitespace)
        && !FAILED_CELLS.iter().any(|mark| line[at..].starts_with(mark))
}

impl<'a> Lines<'a> {
    /// The offset just past the line break at or after `offset`.
    fn line_end(&self, offset: usize) -> usize {
        let rest = self.text.content.as_bytes().get(offset..self.end).unwrap_or_default();
        memchr::memchr2(b'\n', b'\r', rest).map_or(self.end, |at| offset + at + 1)
    }

    pub(crate) fn peek(&self) -> Option<Line<'a>> {
        self.clone().next()
    }

    /// Takes the next `count` lines off the front, or all if there are fewer.
    pub(crate) fn split_off(&mut self, count: usize) -> Self {
        let start = self.start;
        self.by_ref().take(count).for_each(drop);
        Self { text: self.text, start, end: self.start }
    }

    /// Parses the lines on all threads. An error is that of the first bad line.
    pub(crate) fn parse<T: Send + Copy>(
        mut self,
        parse: impl Fn(&Row) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut blocks = Vec::new();
        while self.start < self.end {
            let end = self.line_end(self.start + BLOCK_LEN);
            blocks.push(Self { end, ..self });
            self.start = end;
        }
        let parse_block = |block: Self| {
            let mut fields = Vec::new();
            let parse_line = |line: Line<'a>| {
                let row = line.split_into(std::mem::take(&mut fields));
                let parsed = parse(&row);
                fields = row.fields;
                parsed
            };
            block.map(parse_line).collect::<Result<Vec<T>>>()
        };
        let blocks: Vec<_> = blocks.into_par_iter().map(parse_block).collect();
        let len = blocks.iter().flatten().map(Vec::len).sum();
        if len > MAX_ROWS {
            return Err(invalid!("its {len} rows are over the limit of {MAX_ROWS}"));
        }
        let mut all = Vec::new();
        all.try_reserve_exact(len).map_err(|_| Error::Memory((len * size_of::<T>()) as u64))?;
        for block in blocks {
            all.extend(block?);
        }
        Ok(all)
    }
}

/// A line without its comment.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    text: &'a Text<'a>,
    offset: usize,
    pub(crate) content: &'a str,
}

impl<'a> Line<'a> {
    pub(crate) fn number(&self) -> usize {
        self.text.line_number(self.offset)
    }

    pub(crate) fn error(&self, cause: impl Display) -> Error {
        self.text.error(self.offset, cause)
    }

    /// The comment just above, in which NumPy and gnuplot keep their column names.
    pub(crate) fn comment_above(&self) -> Option<Self> {
        let above = self.text.content[..self.offset].trim_end().rsplit(['\n', '\r']).next()?;
        Some(Self { content: above.trim_start().strip_prefix('#')?.trim(), ..*self })
    }

    pub(crate) fn split(self) -> Row<'a> {
        self.split_into(Vec::new())
    }

    fn split_into(self, mut fields: Vec<&'a str>) -> Row<'a> {
        let content = self.content;
        let has_any = |[a, b, c]: [u8; 3]| memchr::memchr3(a, b, c, content.as_bytes()).is_some();
        let is_plain = !has_any(*b";\"\t");
        fields.clear();
        // Programs write the first two forms, by the million rows.
        let separator = if is_plain && !content.contains(',') {
            fields.extend(content.split_ascii_whitespace());
            ' '
        } else if is_plain && !content.contains(' ') {
            fields.extend(content.split(','));
            ','
        } else {
            let fits = |&separator: &char| {
                fields.clear();
                fields.extend(split_outside_quotes(content, separator));
                separates(separator, &fields)
            };
            let separator = [';', '\t', ' ', ','].into_iter().find(fits).unwrap_or_else(|| {
                fields.clear();
                fields.extend(split_outside_quotes(content, ' '));
                ' '
            });
            fields.iter_mut().for_each(|field| *field = field.trim_matches('"').trim());
            separator
        };
        while fields.last() == Some(&"") {
            fields.pop();
        }
        Row { line: self, fields, separator }
    }
}

/// The fields between separators. Runs of blanks count as one, and ' ' stands for tabs too.
fn split_outside_quotes(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    let splits = move |character| {
        quoted ^= character == '"';
        !quoted && (character == separator || (separator, character) == (' ', '\t'))
    };
    let keeps_empty = matches!(separator, ',' | ';');
    line.split(splits).map(str::trim).filter(move |field| keeps_empty || !field.is_empty())
}

/// Whether a line that splits into these fields really has this separator.
fn separates(separator: char, fields: &[&str]) -> bool {
    // A decimal comma is the only one in its field, and has a digit on each side.
    let has_other_comma = |field: &&str| {
        let is_digit = |character: char| character.is_ascii_digit();
        let is_decimal = |(whole, part): (&str, &str)| {
            whole.ends_with(is_digit) && part.starts_with(is_digit) && !part.contains(',')
        };
        !field.starts_with('"') && !field.split_once(',').is_none_or(is_decimal)
    };
    match separator {
        ',' => fields.len() > 1,
        ';' => fields.len() > 2 || fields.len() == 2 && !fields.iter().any(has_other_comma),
        '\t' => fields.len() > 2 && !fields.iter().any(|field| field.ends_with(',')),
        _ => fields.len() > 2 && !fields.iter().any(has_other_comma),
    }
}

/// A line split into fields.
pub(crate) struct Row<'a> {
    pub(crate) line: Line<'a>,
    pub(crate) fields: Vec<&'a str>,
    pub(crate) separator: char,
}

impl Row<'_> {
    pub(crate) fn is_number(&self, column: usize) -> bool {
        self.fields.get(column).is_some_and(|field| field.replace(',', ".").parse::<f64>().is_ok())
    }

    /// The finite numbers in three columns.
    pub(crate) fn point(&self, [x, y, z]: [usize; 3]) -> Result<[f64; 3]> {
        Ok([self.number(x)?, self.number(y)?, self.number(z)?])
    }

    pub(crate) fn number(&self, column: usize) -> Result<f64> {
        let (field, text) = (self.field(column)?, self.line.text);
        let parsed = field.parse().or_else(|_| {
            if self.line.offset < text.first_decimal_comma.load(Relaxed) {
                text.first_decimal_comma.fetch_min(self.line.offset, Relaxed);
            }
            field.replace(',', ".").parse()
        });
        if !text.has_decimal_point.load(Relaxed) && field.contains('.') {
            text.has_decimal_point.store(true, Relaxed);
        }
        let finite = parsed.ok().filter(|number: &f64| number.is_finite());
        finite.ok_or_else(|| self.unfit(column, "a finite number"))
    }

    pub(crate) fn index(&self, column: usize) -> Result<u32> {
        self.field(column)?.parse().map_err(|_| self.unfit(column, "a whole number from 0"))
    }

    fn field(&self, column: usize) -> Result<&str> {
        let missing = || self.line.error(format!("column {} is missing", column + 1));
        self.fields.get(column).copied().ok_or_else(missing)
    }

    fn unfit(&self, column: usize, expected: &str) -> Error {
        let shown: String = self.fields[column].chars().take(30).collect();
        self.line.error(format!("{shown:?} in column {} is not {expected}", column + 1))
    }

    /// Refuses a row that is not as wide as `model`, the first row or the header.
    pub(crate) fn check_width(&self, model: &Row) -> Result<()> {
        let (found, expected) = (self.fields.len(), model.fields.len());
        if found == expected {
            return Ok(());
        }
        let hint = match self.separator {
            ',' => "; decimal commas need semicolons or tabs between the numbers",
            _ => "",
        };
        let line = model.line.number();
        Err(self
            .line
            .error(format!("it has {found} columns, but line {line} has {expected}{hint}")))
    }
}

/// Writes a line for each point, with the shortest digits that read back as the same numbers.
pub(crate) fn write_points(
    out: &mut impl Write,
    points: &[[f64; 3]],
    separator: u8,
) -> io::Result<()> {
    write_in_blocks(out, points, |_, block| {
        let (mut text, mut digits) = (Vec::new(), ryu::Buffer::new());
        for point in block {
            for (&coordinate, end) in point.iter().zip([separator, separator, b'\n']) {
                text.extend(digits.format(coordinate).as_bytes());
                text.push(end);
            }
        }
        Ok(text)
    })
}
