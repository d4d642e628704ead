//! Compression on all threads.

use std::io::{self, Write};

use gzp::deflate::Gzip;
use gzp::par::compress::ParCompressBuilder;
use gzp::{Compression, GzpError, ZWriter};

/// Blocks are compressed apart, so the bytes depend on this and not on the number of threads.
const BLOCK_LEN: usize = 1 << 20;

/// Writes the parts as one gzip member.
pub(crate) fn write(out: impl Write + Send, parts: &[&[u8]]) -> io::Result<()> {
    let written = std::thread::scope(|scope| {
        let mut encoder = ParCompressBuilder::<Gzip>::new()
            .compression_level(Compression::new(2))
            .buffer_size(BLOCK_LEN)?
            .num_threads(rayon::current_num_threads())?
            .from_borrowed_writer(out, scope);
        // The encoder copies all that it is given before it starts on any of it.
        for block in parts.iter().flat_map(|part| part.chunks(BLOCK_LEN)) {
            encoder.write_all(block)?;
        }
        encoder.finish().map(drop)
    });
    written.map_err(|error| match error {
        GzpError::Io(error) => error,
        error => io::Error::other(error),
    })
}
