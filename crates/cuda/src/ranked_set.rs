//! A set of indices that numbers its members in order.

use bytemuck::{Pod, Zeroable};

use crate::{Buffer, Gpu, Ptr, Result};

/// A set of indices on the device. A kernel records the members, [`Self::rank`] counts them, and
/// later kernels ask how many lie before an index.
pub struct RankedSet {
    words: Buffer<u32>,
    counts: Buffer<u32>,
    /// Kernels that record members count them too, and those that insert them do not.
    is_counted: bool,
}

/// `RankedSet` in `kernels/common/ranked_set.cuh`. It does not keep the set alive.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct RankedSetRef {
    words: Ptr<u32>,
    counts: Ptr<u32>,
}

impl RankedSetRef {
    /// No set: its `words` are null.
    pub const NONE: Self = Self { words: Ptr::NULL, counts: Ptr::NULL };
}

impl RankedSet {
    /// Room for the indices under `range`, each of which a kernel must then record.
    pub fn new(gpu: &Gpu, range: usize) -> Result<Self> {
        let words = range.div_ceil(32);
        Ok(Self { words: gpu.alloc(words)?, counts: gpu.alloc(words)?, is_counted: true })
    }

    /// As [`Self::new`], and with no member, for kernels that insert some.
    pub fn empty(gpu: &Gpu, range: usize) -> Result<Self> {
        let mut set = Self { is_counted: false, ..Self::new(gpu, range)? };
        set.words.fill(0).map(|()| set)
    }

    /// Ends the recording, and waits for the number of members.
    pub fn rank(&mut self) -> Result<u32> {
        if !self.is_counted {
            self.words.gpu().count_bits(&self.words, &mut self.counts)?;
        }
        self.words.gpu().exclusive_sum(&mut self.counts)
    }

    /// What a kernel takes.
    pub fn as_argument(&self) -> RankedSetRef {
        RankedSetRef { words: self.words.ptr(), counts: self.counts.ptr() }
    }
}
