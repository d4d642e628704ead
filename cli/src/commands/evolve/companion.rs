//! A file with no frames that is read beside each item.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use gpuvision_batch::{Item, Pattern};

type Reader<T> = Box<dyn Fn(&Path) -> Result<T> + Sync>;

/// One that all inputs share is read once, before the work, since it may be a pipe.
pub(super) struct Companion<T> {
    pattern: Option<Pattern>,
    read: Reader<T>,
    shared: Option<Arc<T>>,
}

impl<T> Companion<T> {
    pub(super) fn new(
        path: Option<&Path>,
        read: impl Fn(&Path) -> Result<T> + Sync + 'static,
    ) -> Result<Self> {
        let pattern = path.map(Pattern::from);
        let shared = pattern.as_ref().filter(|it| it.is_fixed()).map(|it| read(it.as_path()));
        Ok(Self { shared: shared.transpose()?.map(Arc::new), pattern, read: Box::new(read) })
    }

    pub(super) fn shared(&self) -> Option<&T> {
        self.shared.as_deref()
    }

    pub(super) fn path(&self, item: Item) -> Option<PathBuf> {
        self.pattern.as_ref().map(|pattern| pattern.of(item))
    }

    pub(super) fn of(&self, item: Item) -> Result<Option<Arc<T>>> {
        let own = || self.path(item).map(|path| (self.read)(&path).map(Arc::new));
        self.shared.clone().map(Ok).or_else(own).transpose()
    }
}
