//! Folders that appear whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rustix::fs::rename;
use rustix::io::Errno;

use crate::paths::resolve;
use crate::unfinished::{Unfinished, create_file, create_folder, system_name, unless_ending};

/// An output that is a folder. It is filled beside its destination, and a failure or a kill before
/// [`FolderSink::commit`] leaves the old one whole.
pub struct FolderSink {
    /// It holds the new folder, and in the end the old one.
    temporary: Unfinished,
    destination: PathBuf,
}

const NEW: &str = "new";
const OLD: &str = "old";

impl FolderSink {
    /// Starts an output, making the folder around it if that is missing.
    pub fn create(path: &Path) -> io::Result<Self> {
        let destination = resolve(path)?;
        let parent = destination.parent().ok_or(io::ErrorKind::InvalidInput)?;
        fs::create_dir_all(parent)?;
        let ((), temporary) = Unfinished::create_in(parent, create_folder)?;
        Ok(Self { temporary, destination })
    }

    /// Writes one file at this path within it, on any thread.
    pub fn put(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut path = self.temporary.path().to_owned();
        for member in Path::new(NEW).join(name).iter() {
            let folder = system_name(&path)?;
            match unless_ending(|| create_folder(&folder)) {
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
                _ => path.push(member),
            }
        }
        let file = system_name(&path)?;
        unless_ending(|| create_file(&file))?.write_all(bytes)
    }

    /// Gives it its name, and removes whatever had that name. Dropping it instead discards it.
    pub fn commit(self) -> io::Result<()> {
        let [new, old] = [NEW, OLD].map(|name| self.temporary.path().join(name));
        if let Ok(replaced) = fs::metadata(&self.destination) {
            // Some file systems have no permissions to set.
            let _ = fs::set_permissions(&new, replaced.permissions());
        }
        let (new, old) = (system_name(&new)?, system_name(&old)?);
        let destination = system_name(&self.destination)?;
        // Two renames, since NFS and Lustre cannot exchange two folders in one.
        Ok(unless_ending(|| match rename(&destination, &old) {
            Ok(()) | Err(Errno::NOENT) => rename(&new, &destination).inspect_err(|_| {
                let _ = rename(&old, &destination);
            }),
            refused => refused,
        })?)
    }
}

#[test]
fn the_old_folder_stays_until_the_new_one_is_committed() {
    let parent = tempfile::tempdir().unwrap();
    let path = parent.path().join("labels.zarr");
    let sink_with = |name| {
        let sink = FolderSink::create(&path).unwrap();
        sink.put(name, b"chunk").map(|()| sink).unwrap()
    };
    sink_with("c/0/old").commit().unwrap();
    drop(sink_with("c/0/abandoned"));
    let sink = sink_with("c/1/new");
    assert!(path.join("c/0/old").exists() && !path.join("c/1").exists());
    sink.commit().unwrap();
    assert_eq!(fs::read(path.join("c/1/new")).unwrap(), b"chunk");
    assert!(!path.join("c/0").exists());
    assert_eq!(fs::read_dir(&parent).unwrap().count(), 1);
}
