//! Temporary files, which a process that must end at once can still remove.
//!
//! It may be ending because an allocation failed, on any thread. So nothing here allocates while it
//! holds the list: a name is a node made beforehand, in the form that the system takes.

use std::collections::LinkedList;
use std::ffi::{CString, OsStr};
use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::fs::{Mode, OFlags};

static NAMES: Mutex<LinkedList<CString>> = Mutex::new(LinkedList::new());

fn names() -> MutexGuard<'static, LinkedList<CString>> {
    NAMES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every temporary file and blocks the making of more. Call it just before the process
/// exits.
pub fn discard_unfinished() {
    let names = names();
    for name in names.iter() {
        let _ = rustix::fs::unlink(name);
    }
    std::mem::forget(names);
}

/// A hidden file that is removed when this is dropped, unless it has been renamed.
pub(crate) struct Unfinished(CString);

impl Unfinished {
    pub(crate) fn create_in(folder: &Path) -> io::Result<(File, Self)> {
        let create = |path: &Path| {
            let name = CString::new(path.as_os_str().as_bytes())?;
            let mut node = LinkedList::from([name.clone()]);
            let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
            let mut names = names();
            let file = rustix::fs::open(&name, flags, Mode::from_raw_mode(0o666))?;
            names.append(&mut node);
            Ok((file.into(), Self(name)))
        };
        let mut builder = tempfile::Builder::new();
        builder.prefix(".gpuvision-").suffix(".part").disable_cleanup(true);
        Ok(builder.make_in(folder, create)?.into_parts().0)
    }

    pub(crate) fn path(&self) -> &Path {
        Path::new(OsStr::from_bytes(self.0.as_bytes()))
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        let mut names = names();
        let _ = rustix::fs::unlink(&self.0);
        names.extract_if(|name| *name == self.0).for_each(drop);
    }
}
