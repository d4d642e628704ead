//! How the rows of a file are split. That is decided once, so that no row is read in its own way.

use super::cells;
use super::lines::Line;
use super::row::{Row, is_number};

/// How many of a line's `#` are tried as the start of a comment, since each try splits the line.
const MAX_HASHES: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Separator {
    Semicolon,
    Tab,
    /// Runs of tabs, which line up the columns.
    Tabs,
    Comma,
    /// Runs of spaces and tabs.
    Blanks,
}

impl Separator {
    /// Whether an empty cell keeps its place.
    pub(crate) fn keeps_places(self) -> bool {
        !matches!(self, Self::Tabs | Self::Blanks)
    }

    fn split<'a>(self, text: &'a str, fields: &mut Vec<&'a str>) {
        fields.clear();
        match self {
            Self::Semicolon => cells::split(text, b';', fields),
            Self::Tab | Self::Tabs => cells::split(text, b'\t', fields),
            Self::Comma => cells::split(text, b',', fields),
            Self::Blanks if cells::has_quotes(text) => {
                let mut is_quoted = false;
                let splits = |character: char| {
                    is_quoted ^= character == '"';
                    !is_quoted && character.is_ascii_whitespace()
                };
                fields.extend(text.split(splits).filter(|it| !it.is_empty()).map(cells::bare));
            }
            Self::Blanks => fields.extend(text.trim().split_ascii_whitespace()),
        }
        if self == Self::Tabs {
            fields.retain(|field| !field.is_empty());
        }
    }
}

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

/// Whether text starts with a `#`, and that is not a spreadsheet's mark for a failed cell.
pub(super) fn opens_comment(text: &[u8]) -> bool {
    const FAILED_CELLS: [&str; 6] = ["N/A", "DIV/0!", "VALUE!", "REF!", "NUM!", "NAME?"];
    text.trim_ascii_start().strip_prefix(b"#").is_some_and(|rest| {
        // Other languages have their own words, such as `#WERT!`.
        let word = rest.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
        let is_shouted = word > 0 && matches!(rest[word..], [b'!', b',' | b';' | b'\t', ..]);
        !is_shouted && !FAILED_CELLS.iter().any(|mark| rest.starts_with(mark.as_bytes()))
    })
}
