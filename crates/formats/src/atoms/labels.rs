//! A column that is carried to a table as it was written.

use gpuvision_interface::{Cell, Kind};

use crate::error::Result;
use crate::text::Gathered;

/// Whole numbers that fit 64 bits, if all rows hold one, or else words.
#[derive(Clone, Debug, PartialEq)]
pub struct Labels {
    /// Those of all rows, end to end.
    text: String,
    ends: Vec<usize>,
    are_integers: bool,
}

impl Labels {
    /// [`Kind::Integer`] or [`Kind::Text`].
    pub fn kind(&self) -> Kind {
        if self.are_integers { Kind::Integer } else { Kind::Text }
    }

    /// The label of a site.
    pub fn cell(&self, row: usize) -> Cell<'_> {
        let start = row.checked_sub(1).map_or(0, |above| self.ends[above]);
        let label = &self.text[start..self.ends[row]];
        let integer = self.are_integers.then(|| integer(label)).flatten();
        integer.map_or(Cell::Text(label), |it| Cell::Integer(it.into()))
    }

    pub(super) fn push(&mut self, label: &str) {
        self.are_integers = self.are_integers && integer(label).is_some();
        self.text.push_str(label);
        self.ends.push(self.text.len());
    }

    pub(super) fn unless_empty(self) -> Option<Self> {
        (!self.ends.is_empty()).then_some(self)
    }
}

impl Gathered for Labels {
    fn with_capacity(rows: usize) -> Self {
        Self { text: String::new(), ends: Vec::with_capacity(rows), are_integers: true }
    }

    fn add_later(&mut self, mut later: Self) -> Result<()> {
        later.ends.iter_mut().for_each(|end| *end += self.text.len());
        self.text.push_str(&later.text);
        self.are_integers &= later.are_integers;
        self.ends.add_later(later.ends)
    }
}

/// `007` is a word, since as a number it would be written otherwise.
fn integer(label: &str) -> Option<i64> {
    let is_shortest = !matches!(label.as_bytes(), [b'+', ..] | [b'0', _, ..] | [b'-', b'0', ..]);
    label.parse().ok().filter(|_| is_shortest)
}
