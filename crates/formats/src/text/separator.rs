//! What stands between the fields of a row.

use super::cells;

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

    pub(super) fn split<'a>(self, text: &'a str, fields: &mut Vec<&'a str>) {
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
