//! A file that is read beside each input.

use std::path::{Path, PathBuf};

use anyhow::Result;
use gpuvision_batch::Pattern;

/// One that all inputs share is read once, before the work, since it may be a pipe.
pub(super) struct Companion<T> {
    pattern: Option<Pattern>,
    read: fn(&Path) -> Result<T>,
    shared: Option<T>,
}

impl<T: Clone> Companion<T> {
    pub(super) fn new(path: Option<&Path>, read: fn(&Path) -> Result<T>) -> Result<Self> {
        let pattern = path.map(Pattern::from);
        let shared = pattern.as_ref().filter(|it| it.is_fixed()).map(|it| read(it.as_path()));
        Ok(Self { shared: shared.transpose()?, pattern, read })
    }

    pub(super) fn shared(&self) -> Option<T> {
        self.shared.clone()
    }

    pub(super) fn path(&self, input: &Path) -> Option<PathBuf> {
        self.pattern.as_ref().map(|pattern| pattern.for_input(input))
    }

    pub(super) fn of(&self, input: &Path) -> Result<Option<T>> {
        self.shared().map(Ok).or_else(|| self.path(input).as_deref().map(self.read)).transpose()
    }
}
