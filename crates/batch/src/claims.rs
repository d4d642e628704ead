//! Checks every output's path before the work starts.

use std::collections::HashSet;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};

use crate::is_stream;
use crate::paths::{is_dash, resolve};

/// Why an output cannot be written.
#[derive(Debug, thiserror::Error)]
pub enum Conflict {
    /// It is one of the inputs.
    #[error("it is an input, and would be overwritten")]
    IsInput,
    /// Another output has the same path.
    #[error(
        "two results would be written there; give each its own path (in a batch, with {{stem}} and {{dir}})"
    )]
    Twice,
    /// It lies in a folder that is another output, or is such a folder.
    #[error("one result would be written inside another; give each its own place")]
    Nested,
    /// The file system would refuse it.
    #[error(transparent)]
    Unwritable(#[from] io::Error),
}

/// A device and an inode: smaller than a resolved path, and found in one system call.
type FileId = (u64, u64);

fn file_id(path: &Path) -> Option<FileId> {
    path.metadata().ok().map(|found| (found.dev(), found.ino()))
}

/// The files that a run reads, and those that it has said it will write.
pub struct Claims {
    inputs: HashSet<FileId>,
    outputs: HashSet<PathBuf>,
    /// The outputs that are folders, and the folders that any output lies in.
    folders: HashSet<PathBuf>,
    parents: HashSet<PathBuf>,
}

impl Claims {
    /// Protects these inputs. One that is missing needs no protection, and fails when it is read.
    pub fn new(inputs: impl IntoIterator<Item = PathBuf>) -> Self {
        let inputs = inputs.into_iter().filter_map(|input| file_id(&input)).collect();
        Self { inputs, outputs: HashSet::new(), folders: HashSet::new(), parents: HashSet::new() }
    }

    /// Whether this is one of the inputs.
    pub fn is_input(&self, path: &Path) -> bool {
        file_id(path).is_some_and(|id| self.inputs.contains(&id))
    }

    /// Reserves an output's path.
    pub fn claim(&mut self, output: &Path) -> Result<(), Conflict> {
        let path = match is_stream(output) {
            true if is_dash(output) => output.to_owned(),
            true => return Ok(()),
            false => writable(output)?,
        };
        if path.is_dir() && !is_dash(&path) {
            return Err(io::Error::from(io::ErrorKind::IsADirectory).into());
        }
        self.reserve(path)
    }

    /// Reserves the path of an output that is a folder, with all that is in it.
    pub fn claim_folder(&mut self, output: &Path) -> Result<(), Conflict> {
        let path = writable(output)?;
        if self.parents.contains(&path) {
            return Err(Conflict::Nested);
        }
        self.reserve(path.clone())?;
        self.folders.insert(path);
        Ok(())
    }

    fn reserve(&mut self, path: PathBuf) -> Result<(), Conflict> {
        for parent in path.ancestors().skip(1) {
            if self.folders.contains(parent) {
                return Err(Conflict::Nested);
            }
            if !self.parents.insert(parent.to_owned()) {
                break;
            }
        }
        if self.is_input(&path) {
            return Err(Conflict::IsInput);
        }
        if self.outputs.insert(path) { Ok(()) } else { Err(Conflict::Twice) }
    }
}

fn writable(output: &Path) -> io::Result<PathBuf> {
    let path = resolve(output)?;
    let folder =
        path.ancestors().skip(1).find(|folder| folder.exists()).ok_or(io::ErrorKind::NotFound)?;
    if !folder.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    access(folder, Access::WRITE_OK)?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_path_is_one_claim() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        std::fs::write(at("input"), "").unwrap();
        std::os::unix::fs::symlink(folder.path(), at("link")).unwrap();

        let mut claims = Claims::new([at("input")]);
        assert!(matches!(claims.claim(&at("missing/../link/input")), Err(Conflict::IsInput)));
        assert!(claims.claim(&at("new/output")).is_ok());
        assert!(matches!(claims.claim(&at("link/new/./output")), Err(Conflict::Twice)));
        assert!(matches!(claims.claim(&at("input/output")), Err(Conflict::Unwritable(_))));
        assert!(matches!(claims.claim(&at("link")), Err(Conflict::Unwritable(_))));
    }

    #[test]
    fn no_output_lies_in_a_folder_that_is_one() {
        let folder = tempfile::tempdir().unwrap();
        let (at, mut claims) = (|name: &str| folder.path().join(name), Claims::new([]));
        claims.claim_folder(&at("a.zarr")).and_then(|()| claims.claim(&at("b.zarr/c/d"))).unwrap();
        assert!(matches!(claims.claim(&at("a.zarr/c/d")), Err(Conflict::Nested)));
        assert!(matches!(claims.claim_folder(&at("b.zarr")), Err(Conflict::Nested)));
    }
}
