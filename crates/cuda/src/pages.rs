//! Maps fresh host memory on all cores before a copy. The driver would take the page faults on one,
//! and they cost several times the copy.

use std::hint::black_box;

use bytemuck::Pod;
use rayon::prelude::*;

const PAGE_BYTES: usize = 4096;

/// Less than this is mapped on the calling thread.
const TASK_PAGES: usize = 1024;

/// Overwrites a byte of each page.
pub(crate) fn map_for_writing<T: Pod>(values: &mut [T]) {
    let pages = bytemuck::cast_slice_mut::<T, u8>(values).par_chunks_mut(PAGE_BYTES);
    pages.with_min_len(TASK_PAGES).for_each(|page| page[0] = black_box(0));
}
