//! Long text, formatted on all threads and written in order.

use std::io::{self, Write};
use std::mem;
use std::ops::Range;

use rayon::prelude::*;

const BLOCK_LEN: usize = 1 << 12;
/// Bounds the text that waits in memory.
const BLOCKS_AT_ONCE: usize = 64;

/// Writes the text that `format` makes of each block of items, given the index of its first.
pub(crate) fn write_in_blocks<T: Sync>(
    out: impl Write,
    items: &[T],
    format: impl Fn(usize, &[T]) -> io::Result<Vec<u8>> + Sync,
) -> io::Result<()> {
    write_ranges(out, items.len(), BLOCK_LEN, |range| format(range.start, &items[range]))
}

/// Writes the text that `format` makes of each block of `0..len`, while the next are formatted.
pub(crate) fn write_ranges(
    mut out: impl Write,
    len: usize,
    block_len: usize,
    format: impl Fn(Range<usize>) -> io::Result<Vec<u8>> + Sync,
) -> io::Result<()> {
    let mut write = |texts: Vec<io::Result<Vec<u8>>>| {
        texts.into_iter().try_for_each(|text| out.write_all(&text?))
    };
    let starts: Vec<_> = (0..len).step_by(block_len).collect();
    let mut texts = Vec::new();
    for starts in starts.chunks(BLOCKS_AT_ONCE) {
        let earlier = mem::take(&mut texts);
        rayon::in_place_scope(|scope| {
            let blocks = starts.par_iter().map(|&start| format(start..len.min(start + block_len)));
            scope.spawn(|_| blocks.collect_into_vec(&mut texts));
            write(earlier)
        })?;
    }
    write(texts)
}
