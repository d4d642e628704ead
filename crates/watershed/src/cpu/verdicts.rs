//! The outcomes of long comparisons between chains of parents. Without them, two chains that run
//! side by side down a slope would be followed to its foot from every voxel between them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Pairs of voxels, the earlier in the high half. A pair may push another out, which only costs time.
pub(super) struct Verdicts(Vec<AtomicU64>);

impl Verdicts {
    pub(super) fn new(slots: usize) -> Self {
        // No voxel is compared with itself, so 0 is an empty slot.
        Self((0..slots).map(|_| AtomicU64::new(0)).collect())
    }

    /// Whether the flood reaches `a` after `b`, if that is remembered.
    pub(super) fn is_later(&self, a: u32, b: u32) -> Option<bool> {
        let known = self.slot(a, b).load(Relaxed);
        (known == pair(a, b) || known == pair(b, a)).then_some(known == pair(b, a))
    }

    pub(super) fn remember(&self, a: u32, b: u32, is_later: bool) {
        self.slot(a, b).store(if is_later { pair(b, a) } else { pair(a, b) }, Relaxed);
    }

    fn slot(&self, a: u32, b: u32) -> &AtomicU64 {
        let hash = pair(a.min(b), a.max(b)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        &self.0[((hash * self.0.len() as u64) >> 32) as usize]
    }
}

fn pair(earlier: u32, later: u32) -> u64 {
    u64::from(earlier) << 32 | u64::from(later)
}
