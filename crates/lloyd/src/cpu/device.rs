//! The CPU, and its loops over all sites.

use std::iter::Sum;

use rayon::prelude::*;

/// Sums are taken in chunks of this size whatever the threads, so that they round the same way.
pub(super) const CHUNK: usize = 4096;

pub(crate) struct Cpu;

pub(super) fn sum_pairs<A: Sync, B: Sync, T: Sum + Send>(
    a: &[A],
    b: &[B],
    term: impl Fn(&A, &B) -> T + Sync,
) -> T {
    let chunks = a.par_chunks(CHUNK).zip(b.par_chunks(CHUNK));
    chunks
        .map(|(a, b)| a.iter().zip(b).map(|(a, b)| term(a, b)).sum())
        .collect::<Vec<T>>()
        .into_iter()
        .sum()
}

pub(super) fn for_each_site<T: Send>(
    count: usize,
    value: impl Fn(usize) -> T + Sync + Send,
) -> Vec<T> {
    (0..count).into_par_iter().with_min_len(CHUNK).map(value).collect()
}
