//! A file whose long reads are shared among the threads: one alone cannot fault in and fill fresh
//! pages as fast as the page cache delivers.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::Path;

use rayon::prelude::*;

/// Long enough for a disk's read-ahead to pay.
const SHARE_BYTES: usize = 8 << 20;
/// The shortest read that is shared.
pub(crate) const SHARED_READ_BYTES: usize = 2 * SHARE_BYTES;

pub(crate) struct WideFile(File);

impl WideFile {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        File::open(path).map(Self)
    }
}

impl Read for WideFile {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if bytes.len() < SHARED_READ_BYTES {
            return self.0.read(bytes);
        }
        let start = self.0.stream_position()?;
        let len = self.0.metadata()?.len().saturating_sub(start).min(bytes.len() as u64);
        bytes[..len as usize].par_chunks_mut(SHARE_BYTES).enumerate().try_for_each(
            |(index, share)| self.0.read_exact_at(share, start + (index * SHARE_BYTES) as u64),
        )?;
        self.0.seek(SeekFrom::Start(start + len)).map(|_| len as usize)
    }
}

impl Seek for WideFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

#[test]
fn a_long_read_starts_at_the_position_and_stops_at_the_end() {
    let stored: Vec<u8> = (0..2 * SHARE_BYTES + 777).map(|index| (index % 251) as u8).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &stored).unwrap();

    let (mut file, mut bytes) = (WideFile::open(file.path()).unwrap(), vec![0; 3 * SHARE_BYTES]);
    file.read_exact(&mut bytes[..5]).unwrap();
    assert_eq!(file.read(&mut bytes[5..]).unwrap(), stored.len() - 5);
    assert!(bytes[..stored.len()] == stored);
    assert_eq!(file.read(&mut bytes).unwrap(), 0);
}
