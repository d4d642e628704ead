//! The numbers in the fields of a line.

use std::cell::Cell;
use std::fmt::Display;

use super::field::{is_number, opens_comment, with_decimal_comma};
use super::marks::Marks;
use super::separator::Separator;
use crate::error::{Error, Result};
use crate::window::at_line;

/// A line split into fields.
pub(crate) struct Row<'a> {
    pub(crate) line: usize,
    /// The line without its comment.
    pub(crate) text: &'a str,
    /// Without the empty ones at the end, which `cells` does count.
    pub(crate) fields: Vec<&'a str>,
    pub(crate) cells: usize,
    pub(crate) separator: Separator,
    /// Those of the numbers that have been asked for.
    pub(crate) marks: Cell<Marks>,
}

impl Row<'_> {
    pub(crate) fn error(&self, cause: impl Display) -> Error {
        at_line(self.line, cause)
    }

    pub(crate) fn is_comment(&self) -> bool {
        opens_comment(self.text.as_bytes())
    }

    /// What follows the `#` of a comment that could also be a row with a name, such as `#1`.
    pub(crate) fn hashed_name(&self) -> Option<&str> {
        let name = self.fields.first().filter(|_| self.is_comment())?.strip_prefix('#')?;
        name.starts_with(char::is_alphanumeric).then_some(name)
    }

    pub(crate) fn count(&self, matches: impl Fn(&str) -> bool) -> usize {
        self.fields.iter().filter(|field| matches(field)).count()
    }

    pub(crate) fn is_number(&self, column: usize) -> bool {
        self.fields.get(column).is_some_and(|field| is_number(field))
    }

    /// Whether the commas that split the row could as well be decimal ones.
    pub(crate) fn has_only_commas(&self) -> bool {
        self.separator == Separator::Comma && !self.text.contains(['.', '"'])
    }

    /// The finite numbers in three columns.
    pub(crate) fn point(&self, [x, y, z]: [usize; 3]) -> Result<[f64; 3]> {
        Ok([self.number(x)?, self.number(y)?, self.number(z)?])
    }

    pub(crate) fn number(&self, column: usize) -> Result<f64> {
        self.number_in(self.field(column)?).ok_or_else(|| self.unfit(column, "a finite number"))
    }

    /// The finite number that a part of the row spells.
    pub(crate) fn number_in(&self, part: &str) -> Option<f64> {
        let (number, found) = match part.parse() {
            Ok(number) => (number, Marks::without_comma(part)),
            Err(_) => {
                (with_decimal_comma(part)?, Marks::with_comma(part, self.line, self.separator))
            }
        };
        let mut marks = self.marks.get();
        marks.add(found);
        self.marks.set(marks);
        number.is_finite().then_some(number)
    }

    pub(crate) fn index(&self, column: usize) -> Result<u32> {
        self.field(column)?.parse().map_err(|_| self.unfit(column, "a whole number from 0"))
    }

    fn field(&self, column: usize) -> Result<&str> {
        let missing = || self.error(format!("column {} is missing", column + 1));
        self.fields.get(column).copied().ok_or_else(missing)
    }

    pub(crate) fn unfit(&self, column: usize, expected: &str) -> Error {
        let shown: String = self.fields[column].chars().take(30).collect();
        self.error(format!("{shown:?} in column {} is not {expected}", column + 1))
    }

    pub(crate) fn width(&self) -> Width {
        Width { columns: self.fields.len(), line: self.line }
    }

    pub(crate) fn check_width(&self, Width { columns, line }: Width) -> Result<()> {
        let found = self.fields.len();
        if found == columns {
            return Ok(());
        }
        let hint = if found == 1 && self.text.trim().contains([',', ';', '\t', ' ']) {
            "; all rows need the same separator"
        } else if found > columns && self.separator == Separator::Comma {
            "; decimal commas need semicolons or tabs between the numbers"
        } else {
            ""
        };
        Err(self.error(format!("it has {found} columns, but line {line} has {columns}{hint}")))
    }
}

/// How many columns the header or the first row has.
#[derive(Clone, Copy)]
pub(crate) struct Width {
    pub(crate) columns: usize,
    line: usize,
}
