//! A file that is read beside each input.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use gpuvision_batch::Pattern;

type Reader<T> = Box<dyn Fn(&Path) -> Result<T> + Sync>;

/// One that all inputs share is read once, before the work, since it may be a pipe.
pub(crate) struct Companion<T> {
    pattern: Option<Pattern>,
    read: Reader<T>,
    shared: Option<Arc<T>>,
}

impl<T> Companion<T> {
    pub(crate) fn new(
        path: Option<&Path>,
        read: impl Fn(&Path) -> Result<T> + Sync + 'static,
    ) -> Result<Self> {
        let pattern = path.map(Pattern::from);
        let shared = pattern.as_ref().filter(|it| it.is_fixed()).map(|it| read(it.as_path()));
        Ok(Self { shared: shared.transpose()?.map(Arc::new), pattern, read: Box::new(read) })
    }

    pub(crate) fn shared(&self) -> Option<&T> {
        self.shared.as_deref()
    }

    pub(crate) fn path(&self, input: &Path) -> Option<PathBuf> {
        self.pattern.as_ref().map(|pattern| pattern.for_input(input))
    }

    pub(crate) fn of(&self, input: &Path) -> Result<Option<Arc<T>>> {
        let own = || self.path(input).map(|path| (self.read)(&path).map(Arc::new));
        self.shared.clone().map(Ok).or_else(own).transpose()
    }
}
