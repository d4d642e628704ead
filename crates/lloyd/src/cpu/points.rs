//! Points in blocks of four, for SIMD.

use glam::DVec3;
use wide::f64x4;

use crate::geometry::{Bounds, Plane};

pub(super) const LANES: usize = 4;

/// Each function rounds as its namesake for one point does.
#[derive(Clone, Copy)]
pub(super) struct Block([f64x4; 3]);

impl Block {
    #[inline]
    fn along_axes(&self, term: impl Fn(f64x4, usize) -> f64x4) -> f64x4 {
        term(self.0[0], 0) + term(self.0[1], 1) + term(self.0[2], 2)
    }

    #[inline]
    pub(super) fn height(&self, plane: Plane) -> f64x4 {
        self.along_axes(|at, axis| at * plane.normal[axis]) - plane.offset
    }

    #[inline]
    pub(super) fn distance_squared(&self, point: DVec3) -> f64x4 {
        self.along_axes(|at, axis| (at - point[axis]) * (at - point[axis]))
    }

    #[inline]
    pub(super) fn gap_squared(&self, bounds: &Bounds) -> f64x4 {
        self.along_axes(|at, axis| {
            let gap =
                (bounds.low[axis] - at).fast_max(at - bounds.high[axis]).fast_max(f64x4::ZERO);
            gap * gap
        })
    }
}

/// A whole number of blocks. A slot that has not been set holds NaN.
#[derive(Default)]
pub(super) struct Points(Vec<Block>);

impl Points {
    /// Makes room for at least this many; slots beyond the last block are dropped.
    #[inline]
    pub(super) fn resize(&mut self, slots: usize) {
        self.0.resize(slots.div_ceil(LANES), Block([f64x4::splat(f64::NAN); 3]));
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    #[inline]
    pub(super) fn get(&self, slot: usize) -> DVec3 {
        self.0[slot / LANES].0.each_ref().map(|axis| axis.as_array()[slot % LANES]).into()
    }

    #[inline]
    pub(super) fn set(&mut self, slot: usize, point: DVec3) {
        for (axis, value) in self.0[slot / LANES].0.iter_mut().zip(point.to_array()) {
            axis.as_mut_array()[slot % LANES] = value;
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = DVec3> {
        (0..self.0.len() * LANES).map(|slot| self.get(slot))
    }

    #[inline]
    pub(super) fn blocks(&self) -> &[Block] {
        &self.0
    }

    /// The greatest value that is not NaN.
    #[inline]
    pub(super) fn greatest(&self, value: impl Fn(&Block) -> f64x4) -> f64 {
        let larger = |old: f64x4, new: f64x4| new.simd_gt(old).select(new, old);
        let lanes = self.0.iter().map(value).fold(f64x4::splat(f64::NEG_INFINITY), larger);
        lanes.to_array().into_iter().fold(f64::NEG_INFINITY, f64::max)
    }
}

/// Lists the slots whose lanes are set in their blocks' masks. Which they are is unpredictable, so
/// four are written for each block and the right number kept, with no branch.
#[inline]
pub(super) fn list_slots(
    masks: impl ExactSizeIterator<Item = f64x4>,
    list: &mut Vec<u32>,
) -> &[u32] {
    if list.len() < LANES * masks.len() {
        list.resize(LANES * masks.len(), 0);
    }
    let mut count = 0;
    for (block, mask) in masks.enumerate() {
        let (lanes, set) = SET_LANES[mask.to_bitmask() as usize % SET_LANES.len()];
        list[count..][..LANES].copy_from_slice(&lanes.map(|lane| (LANES * block) as u32 + lane));
        count += set;
    }
    &list[..count]
}

/// The lanes that each mask sets, and their number.
const SET_LANES: [([u32; LANES], usize); 1 << LANES] = {
    let (mut table, mut bit) = ([([0; LANES], 0); 1 << LANES], 0);
    while bit < LANES << LANES {
        let ((lanes, count), lane) = (&mut table[bit / LANES], bit % LANES);
        if (bit / LANES) >> lane & 1 == 1 {
            lanes[*count] = lane as u32;
            *count += 1;
        }
        bit += 1;
    }
    table
};
