//! The edges of every level of some frames, on the host.

use bytemuck::{Pod, Zeroable};

use crate::edge::Edge;

/// An edge in a row. `Listed` in `kernels/hough/listing.cu`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Listed {
    pub(crate) x: i32,
    pub(crate) edge: Edge,
}

#[derive(Default)]
pub(crate) struct Listing {
    /// For each frame, level and row in turn, where its items start and end.
    pub(crate) rows: Vec<[u64; 2]>,
    pub(crate) items: Vec<Listed>,
}

impl Listing {
    /// A row's edges from left to right.
    pub(crate) fn row(&self, index: usize) -> &[Listed] {
        let [start, end] = self.rows[index];
        &self.items[start as usize..end as usize]
    }
}
