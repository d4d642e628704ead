//! Compression on all threads.

use std::io::{self, Write};

use gzp::deflate::Gzip;
use gzp::par::compress::ParCompressBuilder;
use gzp::{Compression, GzpError, ZWriter};

use crate::raster::Bytes;

/// Blocks are compressed apart, so the bytes depend on this and not on the number of threads.
const BLOCK_LEN: usize = 1 << 20;

/// Writes both parts as one gzip member.
pub(crate) fn write(out: impl Write + Send, head: &[u8], body: &Bytes) -> io::Result<()> {
    let written = std::thread::scope(|scope| {
        let mut encoder = ParCompressBuilder::<Gzip>::new()
            .compression_level(Compression::new(2))
            .buffer_size(BLOCK_LEN)?
            .num_threads(rayon::current_num_threads())?
            .from_borrowed_writer(out, scope);
        encoder.write_all(head)?;
        body.write_to(&mut InBlocks(&mut encoder))?;
        encoder.finish().map(drop)
    });
    written.map_err(|error| match error {
        GzpError::Io(error) => error,
        error => io::Error::other(error),
    })
}

/// The encoder copies all that it is given before it starts on any of it.
struct InBlocks<W>(W);

impl<W: Write> Write for InBlocks<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(&bytes[..bytes.len().min(BLOCK_LEN)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
