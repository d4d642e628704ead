//! A file or a pipe that is read once from its start, and never waits for more than is asked of it.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::fd::AsFd;
use std::path::Path;

use gpuvision_memory::attempt;

use crate::error::{Error, Result, invalid};
use crate::source::Source;

/// The most that Linux lets any user ask for. The default of 64 kB halves a pipe's rate.
const PIPE_BYTES: usize = 1 << 20;
/// A header is believed this far before its bytes have come.
const TRUSTED_BYTES: u64 = 1 << 26;

pub(crate) struct Tape {
    pub(super) reader: BufReader<File>,
    /// The same bytes for other threads to read, unless they come only once.
    pub(super) file: Option<Source>,
}

impl Tape {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let is_dash = path == Path::new("-");
        let file = if is_dash {
            io::stdin().as_fd().try_clone_to_owned()?.into()
        } else {
            File::open(path)?
        };
        let found = file.metadata()?;
        if found.is_dir() {
            return Err(invalid!("this is a folder, not a file"));
        }
        let source = (found.is_file() && !is_dash)
            .then(|| Source::File { path: path.into(), len: found.len() });
        if source.is_none() {
            // It may be no pipe.
            let _ = rustix::pipe::fcntl_setpipe_size(&file, PIPE_BYTES);
        }
        Ok(Self { reader: BufReader::new(file), file: source })
    }

    /// Appends the next `len` bytes or all that are left, and says whether they were enough.
    pub(crate) fn append(&mut self, bytes: &mut Vec<u8>, len: u64) -> Result<bool> {
        attempt(|| {
            bytes.try_reserve(len.min(TRUSTED_BYTES) as usize).map_err(|_| Error::Memory(len))?;
            Ok(self.reader.by_ref().take(len).read_to_end(bytes)? as u64 == len)
        })
    }

    pub(super) fn append_exactly(&mut self, bytes: &mut Vec<u8>, len: u64) -> Result<()> {
        if self.append(bytes, len)? { Ok(()) } else { Err(Error::Cut) }
    }

    /// Whether a read may have to wait for another program.
    pub(crate) fn is_pipe(&self) -> bool {
        self.file.is_none()
    }
}
