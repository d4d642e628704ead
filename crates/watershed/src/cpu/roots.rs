//! Forests in which a root is its own parent, and tables of indices.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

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

    #[inline]
    pub(super) fn set(self, index: u32, value: u32) {
        self.0[index as usize].store(value, Relaxed);
    }

    /// Returns the old value.
    #[inline]
    pub(super) fn lower_to(self, index: u32, value: u32) -> u32 {
        self.0[index as usize].fetch_min(value, Relaxed)
    }
}

/// Points every node at its root. Each path is shortened as it is climbed, so the work is linear.
pub(super) fn climb_to_roots(parents: &mut [u32]) {
    let (count, parents) = (parents.len() as u32, Shared::new(parents));
    (0..count).into_par_iter().with_min_len(1 << 14).for_each(|mut node| {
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
    });
}

pub(super) fn look_up(indices: &mut [u32], table: &[u32]) {
    indices.par_iter_mut().for_each(|index| *index = table[*index as usize]);
}
