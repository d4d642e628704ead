//! What a batch works on.

use std::fmt;
use std::path::{Path, PathBuf};

/// An input, or one frame of it.
#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    /// The input.
    pub path: &'a Path,
    /// The frame's number in it, from 0.
    pub number: usize,
    /// Whether the input is taken frame by frame.
    pub is_frame: bool,
}

impl Item<'_> {
    /// The number that its results carry.
    pub fn frame(self) -> Option<usize> {
        self.is_frame.then_some(self.number)
    }
}

impl<'a> From<&'a Path> for Item<'a> {
    fn from(path: &'a Path) -> Self {
        Self { path, number: 0, is_frame: false }
    }
}

impl<'a> From<&'a PathBuf> for Item<'a> {
    fn from(path: &'a PathBuf) -> Self {
        path.as_path().into()
    }
}

impl fmt::Display for Item<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.path.display().fmt(formatter)?;
        self.frame().map_or(Ok(()), |number| write!(formatter, ", frame {number}"))
    }
}
