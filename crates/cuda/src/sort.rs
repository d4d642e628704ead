//! A stable radix sort.

use bytemuck::{Pod, Zeroable};

use crate::{Buffer, Gpu, Grid, Ptr, Result, kernels};

/// `SORT_TILE` and `DIGIT_BITS` in the kernels.
const TILE: usize = 2048;
const DIGIT_BITS: u32 = 8;

/// `Lookup` in the kernels.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Lookup {
    table: Ptr<u8>,
    key_bytes: u32,
    byte: u32,
}

kernels! {
    "primitives/sort.ptx" {
        fn count_digits(keys: &Buffer<u64>, count: u32, shift: u32, counts: &mut Buffer<u32>);
        fn scatter_by_digit(
            keys: &Buffer<u64>, values: &Buffer<u32>, count: u32, shift: u32, starts: &Buffer<u32>,
            sorted_keys: &mut Buffer<u64>, sorted_values: &mut Buffer<u32>,
        );
        fn count_looked_up_digits(
            indices: &Buffer<u32>, count: u32, digit: Lookup, counts: &mut Buffer<u32>,
        );
        fn scatter_by_looked_up_digit(
            indices: &Buffer<u32>, count: u32, digit: Lookup, starts: &Buffer<u32>,
            sorted: &mut Buffer<u32>,
        );
    }
}

impl Gpu {
    /// Sorts both buffers stably by the keys, which must be under `2^key_bits`: a pass takes 8 bits.
    ///
    /// Panics if the lengths differ or exceed `u32::MAX`.
    pub fn sort_by_key(
        &self,
        keys: &mut Buffer<u64>,
        values: &mut Buffer<u32>,
        key_bits: u32,
    ) -> Result<()> {
        assert_eq!(keys.len(), values.len());
        let count = u32::try_from(keys.len()).expect("the values are indexed by u32");
        let tiles = keys.len().div_ceil(TILE);
        let grid = Grid::new(tiles, Grid::BLOCK_THREADS);
        let mut starts = self.alloc(tiles << DIGIT_BITS)?;
        let (mut next_keys, mut next_values) = (self.alloc(keys.len())?, self.alloc(keys.len())?);
        for shift in (0..key_bits.min(u64::BITS)).step_by(DIGIT_BITS as usize) {
            // SAFETY: `starts` has an entry for each digit and tile, and the other buffers `count`.
            // The scanned counts are a permutation's, so the scatter stays under `count`.
            unsafe {
                Kernels::on(self).count_digits(grid, keys, count, shift, &mut starts)?;
                self.queue_exclusive_sum(&mut starts)?;
                Kernels::on(self).scatter_by_digit(
                    grid,
                    keys,
                    values,
                    count,
                    shift,
                    &starts,
                    &mut next_keys,
                    &mut next_values,
                )?;
            }
            std::mem::swap(keys, &mut next_keys);
            std::mem::swap(values, &mut next_values);
        }
        Ok(())
    }

    /// The first `count` indices, sorted by their keys in a table. It is slower than
    /// [`Self::sort_by_key`], and takes a third of the memory.
    ///
    /// # Safety
    ///
    /// There must be `count` indices, and `table` must hold a key of `key_bytes` bytes for each.
    pub unsafe fn sort_by_lookup(
        &self,
        mut indices: Buffer<u32>,
        count: u32,
        table: &Buffer<u8>,
        key_bytes: u32,
        key_bits: u32,
    ) -> Result<Buffer<u32>> {
        let tiles = (count as usize).div_ceil(TILE);
        let grid = Grid::new(tiles, Grid::BLOCK_THREADS);
        let (mut starts, mut sorted) =
            (self.alloc(tiles << DIGIT_BITS)?, self.alloc(count as usize)?);
        for byte in 0..key_bits.div_ceil(DIGIT_BITS).min(key_bytes) {
            let digit = Lookup { table: table.ptr(), key_bytes, byte };
            // SAFETY: the caller vouches for the look-ups, and the scatter is a permutation.
            unsafe {
                Kernels::on(self).count_looked_up_digits(
                    grid,
                    &indices,
                    count,
                    digit,
                    &mut starts,
                )?;
                self.queue_exclusive_sum(&mut starts)?;
                Kernels::on(self).scatter_by_looked_up_digit(
                    grid,
                    &indices,
                    count,
                    digit,
                    &starts,
                    &mut sorted,
                )?;
            }
            std::mem::swap(&mut indices, &mut sorted);
        }
        Ok(indices)
    }
}
