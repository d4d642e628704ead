//! Long text, formatted on all threads and written in order.

use std::io::{self, Write};

use rayon::prelude::*;

const BLOCK_LEN: usize = 1 << 12;
/// Bounds the text that waits in memory.
const BLOCKS_AT_ONCE: usize = 64;

/// Writes the text that `format` makes of each block of items, given the index of its first.
pub(crate) fn write_in_blocks<T: Sync>(
    mut out: impl Write,
    items: &[T],
    format: impl Fn(usize, &[T]) -> io::Result<Vec<u8>> + Sync,
) -> io::Result<()> {
    let blocks: Vec<_> = (0..).step_by(BLOCK_LEN).zip(items.chunks(BLOCK_LEN)).collect();
    for blocks in blocks.chunks(BLOCKS_AT_ONCE) {
        let texts: Vec<_> = blocks.par_iter().map(|&(first, block)| format(first, block)).collect();
        texts.into_iter().try_for_each(|text| out.write_all(&text?))?;
    }
    Ok(())
}
