//! Temporary files and folders, which a process that must end at once can still remove.
//!
//! It may be ending because an allocation failed, on any thread. So nothing here allocates while it
//! holds the list: a name is a node made beforehand, in the form that the system takes.

use std::collections::LinkedList;
use std::ffi::{CStr, CString, OsStr};
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};

use rustix::fs::{AtFlags, CWD, Mode, OFlags, RawDir};

static NAMES: RwLock<LinkedList<CString>> = RwLock::new(LinkedList::new());

fn names() -> RwLockWriteGuard<'static, LinkedList<CString>> {
    NAMES.write().unwrap_or_else(PoisonError::into_inner)
}

/// Does what a process that is ending must either wait for or never start. It must not allocate.
pub(crate) fn unless_ending<T>(act: impl FnOnce() -> T) -> T {
    let _names = NAMES.read();
    act()
}

pub(crate) fn system_name(path: &Path) -> io::Result<CString> {
    Ok(CString::new(path.as_os_str().as_bytes())?)
}

pub(crate) fn create_file(name: &CStr) -> io::Result<File> {
    let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
    Ok(rustix::fs::open(name, flags, Mode::from_raw_mode(0o666))?.into())
}

pub(crate) fn create_folder(name: &CStr) -> io::Result<()> {
    Ok(rustix::fs::mkdir(name, Mode::from_raw_mode(0o777))?)
}

/// Removes a file, or a folder with all that is in it. Unlike `remove_dir_all`, it does not allocate.
fn remove(parent: BorrowedFd, name: &CStr) {
    if rustix::fs::unlinkat(parent, name, AtFlags::empty()).is_ok() {
        return;
    }
    let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let Ok(folder) = rustix::fs::openat(parent, name, flags, Mode::empty()) else { return };
    let mut buffer = [MaybeUninit::uninit(); 2048];
    let mut entries = RawDir::new(&folder, &mut buffer);
    while let Some(Ok(entry)) = entries.next() {
        if ![c".", c".."].contains(&entry.file_name()) {
            remove(folder.as_fd(), entry.file_name());
        }
    }
    let _ = rustix::fs::unlinkat(parent, name, AtFlags::REMOVEDIR);
}

/// Removes every temporary file and folder, and blocks the making of more. Call it just before the process
/// exits.
pub fn discard_unfinished() {
    let names = names();
    for name in names.iter() {
        remove(CWD, name);
    }
    std::mem::forget(names);
}

/// A hidden file or folder that is removed when this is dropped, unless it has been renamed.
pub(crate) struct Unfinished(CString);

impl Unfinished {
    /// `make` is [`create_file`] or [`create_folder`].
    pub(crate) fn create_in<T>(
        folder: &Path,
        make: fn(&CStr) -> io::Result<T>,
    ) -> io::Result<(T, Self)> {
        let create = |path: &Path| {
            let name = system_name(path)?;
            let mut node = LinkedList::from([name.clone()]);
            let mut names = names();
            let made = make(&name)?;
            names.append(&mut node);
            Ok((made, Self(name)))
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
        remove(CWD, &self.0);
        names().extract_if(|name| *name == self.0).for_each(drop);
    }
}
