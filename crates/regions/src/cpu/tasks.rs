//! Work for all threads. Each use of a parallel iterator compiles much of rayon again, so the steps
//! share the one here.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// Enough voxels to outweigh a task's scheduling, and so few that they stay in the cache as `f64`.
pub const CHUNK: usize = 1 << 13;

/// The result of each task, in their order. A task should take some microseconds at least.
pub fn par_map<Task: Send, Output: Send>(
    tasks: impl IntoIterator<Item = Task>,
    work: impl Fn(Task) -> Output + Sync,
) -> Vec<Output> {
    let mut slots: Vec<_> = tasks.into_iter().map(|task| Mutex::new((Some(task), None))).collect();
    for_each_index(slots.len(), &|index| {
        let (task, output) = &mut *slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        *output = task.take().map(&work);
    });
    slots.iter_mut().filter_map(|slot| slot.get_mut().ok()?.1.take()).collect()
}

fn for_each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(count / 1024 + 1).for_each(work);
}

/// The indices under `count`, so many at a time.
pub fn ranges(count: usize, length: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(length).map(move |first| first..count.min(first + length))
}

/// Calls `work` with the indices of each chunk, and the chunk.
pub fn par_chunks<T: Send>(items: &mut [T], work: &(dyn Fn(Range<usize>, &mut [T]) + Sync)) {
    let chunks = ranges(items.len(), CHUNK).zip(items.chunks_mut(CHUNK));
    par_map(chunks, |(indices, chunk)| work(indices, chunk));
}

/// An array whose chunks `fill` has written over zeros. Each thread faults its own pages in.
pub fn par_filled<T: Clone + Default + Send>(
    count: usize,
    fill: &(dyn Fn(Range<usize>, &mut [T]) + Sync),
) -> Vec<T> {
    let mut items = vec![T::default(); count];
    par_chunks(&mut items, fill);
    items
}
