//! Where bytes come from: a file, or a pipe that has been read into memory.

use std::borrow::Cow;
use std::fs;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use gpuvision_memory::attempt;

use crate::error::{Error, Result, invalid};
use crate::raster;
use crate::wide_file::WideFile;
use crate::window::Window;

/// The most that deflate can shrink data by: a match of 258 bytes in two bits.
pub(crate) const DEFLATE_RATIO: u64 = 1032;
pub(crate) const GZIP_MAGIC: [u8; 3] = [0x1f, 0x8b, 8];

pub(crate) trait Seekable: BufRead + Seek + Send {}
impl<R: BufRead + Seek + Send> Seekable for R {}

/// An input that can be read more than once, and by several threads. Clones share its bytes.
#[derive(Clone)]
pub(crate) enum Source {
    File { path: Arc<Path>, len: u64 },
    Memory(Held),
}

#[derive(Clone)]
pub(crate) struct Held(Arc<Vec<u8>>);

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl From<Vec<u8>> for Source {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Memory(Held(bytes.into()))
    }
}

impl Source {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let source = if path == Path::new("-") {
            let mut bytes = Vec::new();
            attempt(|| io::stdin().read_to_end(&mut bytes))?;
            bytes.into()
        } else {
            match fs::metadata(path)? {
                found if found.is_dir() => return Err(invalid!("this is a folder, not a file")),
                found if found.is_file() => Self::File { path: path.into(), len: found.len() },
                _ => attempt(|| fs::read(path))?.into(),
            }
        };
        if source.len() == 0 { Err(Error::Empty) } else { Ok(source) }
    }

    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::File { len, .. } => *len,
            Self::Memory(bytes) => bytes.0.len() as u64,
        }
    }

    pub(crate) fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        Ok(match self {
            Self::File { path, .. } => attempt(|| fs::read(path))?.into(),
            Self::Memory(bytes) => bytes.as_ref().into(),
        })
    }

    /// A copy of some of its bytes, in memory that is not cleared first.
    pub(crate) fn part(&self, start: u64, len: u64) -> Result<Vec<u8>> {
        raster::check_fits(len, self.len().saturating_sub(start))?;
        let mut bytes = Vec::with_capacity(len as usize);
        match self {
            Self::File { path, .. } => {
                let mut file = fs::File::open(path)?;
                file.seek(SeekFrom::Start(start))?;
                file.take(len).read_to_end(&mut bytes)?;
            }
            Self::Memory(held) => {
                bytes.extend_from_slice(&held.0[start as usize..][..len as usize])
            }
        }
        if (bytes.len() as u64) < len { Err(Error::Cut) } else { Ok(bytes) }
    }

    /// Has `read` read the inflated bytes of a file that need not be text: only a byte order mark
    /// has them decoded.
    pub(crate) fn scan<T>(&self, read: impl FnOnce(&mut Window) -> Result<T>) -> Result<T> {
        let mut stream = self.stream()?;
        let outcome = read(&mut Window::new(decoded(&mut stream.reader)));
        // Damaged gzip is the cause of whatever else is wrong with the content.
        if let Ok(_) | Err(Error::Invalid(_)) = outcome {
            stream.finish()?;
        }
        outcome
    }

    /// A reader with a position of its own.
    pub(crate) fn reader(&self) -> Result<Box<dyn Seekable>> {
        Ok(match self {
            Self::File { path, .. } => Box::new(BufReader::new(WideFile::open(path)?)),
            Self::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
        })
    }

    /// The bytes from `offset` on.
    pub(crate) fn stream_from(&self, offset: u64, gzipped: bool) -> Result<Stream> {
        let stored = self.len().checked_sub(offset).ok_or(Error::Cut)?;
        let mut reader = self.reader()?;
        reader.seek(SeekFrom::Start(offset))?;
        Ok(if gzipped {
            let reader = Box::new(BufReader::with_capacity(1 << 16, inflated(reader)));
            Stream { reader, capacity: stored.saturating_mul(DEFLATE_RATIO), gzipped }
        } else {
            Stream { reader, capacity: stored, gzipped }
        })
    }

    /// The whole content, inflated if it is gzip.
    pub(crate) fn stream(&self) -> Result<Stream> {
        self.stream_from(0, self.is_gzipped()?)
    }

    pub(crate) fn is_gzipped(&self) -> Result<bool> {
        Ok(self.stream_from(0, false)?.head(3)? == GZIP_MAGIC)
    }
}

/// Content that is read once, front to back.
pub(crate) struct Stream {
    pub(crate) reader: Box<dyn BufRead + Send>,
    /// No more bytes than this can come out.
    pub(crate) capacity: u64,
    gzipped: bool,
}

impl Stream {
    /// The next `len` bytes, or all that are left.
    pub(crate) fn head(&mut self, len: u64) -> Result<Vec<u8>> {
        let mut head = Vec::new();
        self.reader.by_ref().take(len).read_to_end(&mut head)?;
        Ok(head)
    }

    pub(crate) fn skip(&mut self, len: u64) -> Result<()> {
        self.capacity = self.capacity.checked_sub(len).ok_or(Error::Cut)?;
        let skipped = io::copy(&mut self.reader.by_ref().take(len), &mut io::sink())?;
        if skipped < len { Err(Error::Cut) } else { Ok(()) }
    }

    /// The next `len` bytes as a source of their own.
    pub(crate) fn split_off(&mut self, len: u64) -> Result<Source> {
        self.capacity = self.capacity.checked_sub(len).ok_or(Error::Cut)?;
        let bytes = attempt(|| self.head(len))?;
        if (bytes.len() as u64) < len { Err(Error::Cut) } else { Ok(bytes.into()) }
    }

    /// Reads on to gzip's checksum, since damaged data often inflates without complaint.
    pub(crate) fn finish(mut self) -> Result<()> {
        if self.gzipped {
            io::copy(&mut self.reader, &mut io::sink())?;
        }
        Ok(())
    }
}

pub(crate) fn inflated(gzip: impl Read) -> impl Read {
    MultiGzDecoder::new(BufReader::with_capacity(1 << 16, gzip))
}

/// As UTF-8, if the bytes have a byte order mark, and otherwise as they are.
pub(crate) fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes)
}

/// The path's extension in lower case, looking past `.gz`.
pub(crate) fn extension(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let (_, extension) = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?;
    Some(extension.to_owned())
}
