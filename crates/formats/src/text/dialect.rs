//! How the rows of a file are split. That is decided once, so that no row is read in its own way.

use std::fmt::Display;

use super::cells;
use super::field::{is_number, opens_comment};
use super::row::Row;
use super::separator::Separator;
use crate::error::Error;
use crate::window::at_line;

/// How many of a line's `#` are tried as the start of a comment, since each try splits the line.
const MAX_HASHES: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub(crate) separator: Separator,
    /// How many columns a header names. Among them, a `#` may be part of a name or a note.
    named: usize,
}

impl Dialect {
    pub(crate) const BLANKS: Self = Self::unnamed(Separator::Blanks);

    pub(crate) const fn unnamed(separator: Separator) -> Self {
        Self { separator, named: 0 }
    }

    /// The dialect in which the most of a file's first rows have three numbers.
    pub(crate) fn of<'a>(
        sample: impl IntoIterator<Item = &'a Line> + Clone,
        header: Option<&Row>,
    ) -> Self {
        use Separator::{Blanks, Comma, Semicolon, Tab, Tabs};
        let named = header.map_or(0, |header| header.fields.len());
        let rows = |separator| {
            sample.clone().into_iter().map(move |line| Self { separator, named }.split(line))
        };
        let merit = |&separator: &Separator| {
            let with_numbers = rows(separator).filter(|row| row.count(is_number) >= 3).count();
            let is_headers =
                separator != Blanks && header.is_some_and(|it| it.separator == separator);
            // Titles are full of blanks, so those count for less than a comma between two cells.
            let cells = rows(separator).map(|row| match (separator, row.cells) {
                (Blanks, _) => 1,
                (Tabs, ..=2) | (_, ..=1) => 0,
                (_, cells) => cells.min(3),
            });
            (with_numbers, is_headers, cells.sum::<usize>())
        };
        // Under a header with tabs, rows with as many tabs are cells, whatever blanks they hold.
        let is_table = |header: &Row| {
            let names = Self::unnamed(Tab).split_into(header.line, header.text, Vec::new());
            header.separator == Tabs
                && names.fields.iter().skip(1).all(|name| !name.is_empty())
                && rows(Tab).all(|row| row.cells == names.cells)
        };
        // The last of equals is taken.
        let separator = match [Blanks, Comma, Tabs, Semicolon].into_iter().max_by_key(merit) {
            Some(Tabs | Blanks) if header.is_some_and(is_table) => Tab,
            Some(Tabs) if rows(Tabs).all(|row| row.count(is_number) == row.fields.len()) => Blanks,
            best => best.unwrap_or(Blanks),
        };
        Self { separator, named }
    }

    pub(crate) fn split(self, line: &Line) -> Row<'_> {
        self.split_into(line.number, &line.text, Vec::new())
    }

    pub(super) fn split_into<'a>(
        self,
        line: usize,
        mut text: &'a str,
        mut fields: Vec<&'a str>,
    ) -> Row<'a> {
        let mut hashes = memchr::memchr_iter(b'#', text.as_bytes()).take(MAX_HASHES);
        if let Some(at) = hashes.find(|&at| self.ends_at(text, at)) {
            text = text[..at].trim_end();
        }
        self.separator.split(text, &mut fields);
        let cells = fields.len();
        while fields.last() == Some(&"") {
            fields.pop();
        }
        Row { line, text, fields, cells, separator: self.separator, marks: Default::default() }
    }

    /// Whether the `#` at `at` opens a comment after the row, unlike that of `well #2`.
    fn ends_at(self, text: &str, at: usize) -> bool {
        let (before, comment) = text.split_at(at);
        if !before.ends_with(char::is_whitespace)
            || before.trim().is_empty()
            || cells::has_odd_quotes(before.as_bytes())
            || !opens_comment(comment.as_bytes())
        {
            return false;
        }
        let mut fields = Vec::new();
        self.separator.split(before.trim_end(), &mut fields);
        let stands_alone = comment[1..].chars().next().is_none_or(char::is_whitespace);
        if fields.len() < self.named {
            stands_alone && fields.last().is_some_and(|field| is_number(field))
        } else {
            stands_alone || self.separator == Separator::Blanks || fields.into_iter().any(is_number)
        }
    }
}

/// A line without its break. A quoted cell may make it several.
#[derive(Clone)]
pub(crate) struct Line {
    pub(crate) number: usize,
    pub(crate) text: String,
}

impl Line {
    pub(crate) fn error(&self, cause: impl Display) -> Error {
        at_line(self.number, cause)
    }

    pub(crate) fn is_comment(&self) -> bool {
        opens_comment(self.text.as_bytes())
    }

    /// Splits a line that is not one of the rows, such as a title, by its own looks.
    pub(crate) fn split(&self) -> Row<'_> {
        Dialect::of([self], None).split(self)
    }
}
