//! A set of voxels as bits, in bands of one row or two.
//!
//! The nodes of the union-find are a band's *segments*: its longest stretches of columns that are
//! surely joined. In one row those are the runs. Where corners touch, any two set pixels in adjacent
//! columns of two rows are joined, so a band of two has at most half as many, and on fine patterns
//! far fewer.

use std::ops::Range;

use crate::lattice::each;

/// The columns of a block.
pub(super) const COLUMNS: usize = 64;

/// Some columns of a band, a bit each, the first lowest.
#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    /// The members in each row. A band of one row has none in the second.
    pub(super) rows: [u64; 2],
    /// The columns in which a segment starts.
    pub(super) starts: u64,
    /// The strip's segments that start in earlier blocks.
    pub(super) before: u32,
}

impl Block {
    /// The columns with a member.
    #[inline]
    pub(super) fn filled(&self) -> u64 {
        self.rows[0] | self.rows[1]
    }

    /// The last segment that starts at or before this column.
    #[inline]
    pub(super) fn segment(&self, column: u32) -> u32 {
        self.before + (self.starts << (63 - column)).count_ones() - 1
    }

    /// The last segment that starts before this column.
    #[inline]
    pub(super) fn segment_before(&self, column: u32) -> u32 {
        self.before + (self.starts & !(!0 << column)).count_ones() - 1
    }

    /// Each segment that has columns here, and the first of those.
    #[inline]
    pub(super) fn segments(&self) -> impl Iterator<Item = (u32, u32)> {
        let continued = self.filled() & !self.starts & 1;
        (self.before - continued as u32..).zip(each(self.starts | continued))
    }

    /// The runs of one row, each within one segment.
    #[inline]
    pub(super) fn runs(self, row: usize) -> impl Iterator<Item = Range<u32>> {
        let members = self.rows[row];
        let continuing = members & members << 1 & !self.starts;
        let (firsts, lasts) = (members & !continuing, members & !(continuing >> 1));
        each(firsts).zip(each(lasts)).map(|(first, last)| first..last + 1)
    }
}

/// The first of the `bits` from the word's start, and from each of the `starts`.
#[inline]
pub(super) fn firsts(bits: u64, starts: u64) -> u64 {
    // A carry runs from each start up to the next of the bits.
    let starts = starts | 1;
    bits & (starts | (!bits).wrapping_add(starts & !bits))
}

/// Flags as bits.
#[inline]
pub(super) fn pack(flags: &[bool; COLUMNS]) -> u64 {
    /// Moves the low bit of each of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;

    let eights = bytemuck::cast_slice::<bool, u8>(flags).as_chunks().0.iter();
    let bytes = eights.map(|&eight| u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56);
    bytes.rev().fold(0, |word, byte| word << 8 | byte)
}
