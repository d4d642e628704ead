//! The decimal mark, which is one for the whole of a file.

use super::separator::Separator;
use crate::error::Result;
use crate::window::at_line;

/// How the numbers that have been read were written.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marks {
    /// The first line with a comma in a number.
    pub(crate) first_comma: Option<usize>,
    has_point: bool,
    has_sure_decimal_comma: bool,
}

impl Marks {
    pub(super) fn without_comma(number: &str) -> Self {
        let has_point = number.bytes().any(|byte| byte == b'.');
        Self { has_point, ..Self::default() }
    }

    pub(super) fn with_comma(number: &str, line: usize, separator: Separator) -> Self {
        Self {
            first_comma: Some(line),
            has_point: false,
            has_sure_decimal_comma: separator == Separator::Semicolon
                || !may_mark_thousands(number),
        }
    }

    /// Takes in those of later numbers.
    pub(crate) fn add(&mut self, later: Self) {
        self.first_comma = self.first_comma.or(later.first_comma);
        self.has_point |= later.has_point;
        self.has_sure_decimal_comma |= later.has_sure_decimal_comma;
    }

    /// Refuses commas that were read as decimal ones, but may not be.
    pub(super) fn check(self) -> Result<()> {
        match self.first_comma {
            Some(line) if self.has_point => Err(at_line(
                line,
                "a comma in a number may mark thousands, since others have a point",
            )),
            Some(line) if !self.has_sure_decimal_comma => Err(at_line(
                line,
                "a comma in a number may be a decimal comma or mark thousands; write decimal \
                 points, and no other marks",
            )),
            _ => Ok(()),
        }
    }
}

/// Whether a number is written like `1,250`.
pub(crate) fn may_mark_thousands(number: &str) -> bool {
    number.trim_start_matches(['-', '+']).split_once(',').is_some_and(|(whole, part)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && part.len() == 3
            && part.bytes().all(|byte| byte.is_ascii_digit())
    })
}
