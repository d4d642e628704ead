//! Forests in which a root is its own parent, and tables of indices.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use gpuvision_regions::cpu::{CHUNK, par_chunks, par_map, ranges};

/// An array that many threads read and write. No other memory depends on it, so nothing is ordered.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a>(&'a [AtomicU32]);

impl<'a> Shared<'a> {
    pub(super) fn new(values: &'a mut [u32]) -> Self {
        const { assert!(align_of::<AtomicU32>() == align_of::<u32>()) };
        // SAFETY: the two types have the same layout, and the borrow is exclusive.
        Self(unsafe { &*(std::ptr::from_mut(values) as *const [AtomicU32]) })
    }

    #[inline]
    pub(super) fn get(self, index: u32) -> u32 {
        self.0[index as usize].load(Relaxed)
    }

    /// Three entries in a row, with 0 for one that wraps round or lies past the end.
    #[inline]
    pub(super) fn three_from(self, first: u32) -> [u32; 3] {
        let load = |entry: &AtomicU32| entry.load(Relaxed);
        match self.0.get(first as usize..first as usize + 3) {
            Some([a, b, c]) => [a, b, c].map(load),
            _ => [0, 1, 2].map(|i| self.0.get(first.wrapping_add(i) as usize).map_or(0, load)),
        }
    }

    #[inline]
    pub(super) fn set(self, index: u32, value: u32) {
        self.0[index as usize].store(value, Relaxed);
    }

    /// Starts to fetch an entry that will soon be needed. It need not exist.
    #[inline]
    pub(super) fn prefetch(self, index: u32) {
        let _entry = self.0.as_ptr().wrapping_add(index as usize);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 has this hint, which accepts any address.
        unsafe {
            std::arch::x86_64::_mm_prefetch(_entry.cast(), std::arch::x86_64::_MM_HINT_T0);
        }
    }
}

/// Points every node at its root.
pub(super) fn climb_to_roots(parents: &mut [u32]) {
    let (count, parents) = (parents.len(), Shared::new(parents));
    // Most paths keep to one way through memory, so a sweep each way ends them with no branch.
    let share = count.div_ceil(rayon::current_num_threads()).max(4 * CHUNK);
    par_map(ranges(count, share), |nodes| {
        let skip_parent = |node| parents.set(node as u32, parents.get(parents.get(node as u32)));
        nodes.clone().for_each(skip_parent);
        nodes.rev().for_each(skip_parent);
    });
    par_map(ranges(count, 4 * CHUNK), |nodes| nodes.for_each(|node| climb(parents, node as u32)));
}

/// The path is shortened too, so the work of all climbs is linear.
#[inline]
fn climb(parents: Shared, mut node: u32) {
    let mut root = parents.get(node);
    while parents.get(root) != root {
        root = parents.get(root);
    }
    loop {
        let parent = parents.get(node);
        if parent == root {
            break;
        }
        parents.set(node, root);
        node = parent;
    }
}

pub(super) fn look_up(indices: &mut [u32], table: &[u32]) {
    par_chunks(indices, &|_, chunk| chunk.iter_mut().for_each(|it| *it = table[*it as usize]));
}
