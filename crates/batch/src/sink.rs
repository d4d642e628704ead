//! Outputs that appear whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use crate::paths::{is_dash, is_stream, resolve};
use crate::unfinished::{Unfinished, create_file};

const BUFFER_BYTES: usize = 1 << 18;

/// An output. A file is written beside its destination and renamed by [`Sink::commit`], so that a
/// failure or a kill leaves the old one whole. A stream is written directly.
pub struct Sink {
    writer: BufWriter<File>,
    rename: Option<Rename>,
}

struct Rename {
    temporary: Unfinished,
    destination: PathBuf,
}

impl Sink {
    /// Starts an output, making its folder if that is missing. `-` is standard output.
    pub fn create(path: &Path) -> io::Result<Self> {
        let (file, rename) = if is_dash(path) {
            // Past the line buffer of `Stdout`, which would search every byte.
            (io::stdout().as_fd().try_clone_to_owned()?.into(), None)
        } else if is_stream(path) {
            (OpenOptions::new().append(true).open(path)?, None)
        } else {
            let (file, rename) = Rename::start(resolve(path)?)?;
            (file, Some(rename))
        };
        Ok(Self { writer: BufWriter::with_capacity(BUFFER_BYTES, file), rename })
    }

    /// Ends the output and gives it its name. Dropping a sink instead discards its file.
    pub fn commit(mut self) -> io::Result<()> {
        self.publish()
    }

    /// Gives it its name now. What is written afterwards shows there at each flush.
    pub fn publish(&mut self) -> io::Result<()> {
        self.writer.flush()?;
        self.rename
            .take()
            .map_or(Ok(()), |rename| fs::rename(rename.temporary.path(), &rename.destination))
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Rename {
    fn start(destination: PathBuf) -> io::Result<(File, Self)> {
        let folder = destination.parent().ok_or(io::ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        let (file, temporary) = Unfinished::create_in(folder, create_file)?;
        let rename = Self { temporary, destination };
        if let Ok(old) = fs::metadata(&rename.destination) {
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(old.permissions());
        }
        Ok((file, rename))
    }
}

#[cfg(test)]
mod tests {
    use std::fs::Permissions;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn sink_with(path: &Path, text: &str) -> Sink {
        let mut sink = Sink::create(path).unwrap();
        sink.write_all(text.as_bytes()).and_then(|()| sink.flush()).unwrap();
        sink
    }

    #[test]
    fn the_old_file_stays_until_the_new_one_is_committed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/table.csv");
        sink_with(&path, "old").commit().unwrap();
        drop(sink_with(&path, "abandoned"));
        let sink = sink_with(&path, "new");
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        sink.commit().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }

    #[test]
    fn a_link_and_the_permissions_of_its_file_survive() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        fs::write(&file, "old")
            .and_then(|()| fs::set_permissions(&file, Permissions::from_mode(0o640)))
            .unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        sink_with(&link, "new").commit().unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), "new");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
