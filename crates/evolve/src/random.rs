//! Counter-based random numbers (SplitMix64), as in `random.cuh`. A stream depends on its key
//! alone, never on the thread that draws from it.

use bytemuck::{Pod, Zeroable};

const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Random(u64);

fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    /// An independent stream for each index.
    pub(crate) fn fork(self, index: u32) -> Self {
        Self(mix(self.0 ^ mix(u64::from(index) + 1)))
    }

    fn bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(GOLDEN_GAMMA);
        (mix(self.0) >> 32) as u32
    }

    /// Uniform in `0..count`.
    pub(crate) fn below(&mut self, count: u32) -> u32 {
        ((u64::from(self.bits()) * u64::from(count)) >> 32) as u32
    }

    /// Both coordinates uniform in `-reach..=reach`.
    pub(crate) fn offset(&mut self, reach: i32) -> [i32; 2] {
        let count = 2 * reach as u32 + 1;
        [self.below(count) as i32 - reach, self.below(count) as i32 - reach]
    }

    /// Close to `-log2` of a uniform number. A float's bits are a logarithm that all devices share.
    pub(crate) fn exponential(&mut self) -> f32 {
        let uniform = ((self.bits() >> 8) + 1) as f32;
        (16_777_216_f32.to_bits() - uniform.to_bits()) as f32 / 8_388_608.0
    }
}
