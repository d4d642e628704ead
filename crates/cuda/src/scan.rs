//! Prefix sums.

use crate::{Buffer, Gpu, Grid, Result, kernels};

/// `SCAN_TILE` in the kernels.
const TILE: usize = 4096;

kernels! {
    "primitives/scan.ptx" {
        fn sum_tiles(values: &Buffer<u32>, count: u64, tile_sums: &mut Buffer<u32>);
        fn scan_tile_sums(tile_sums: &mut Buffer<u32>, tiles: u32);
        fn scan_tiles(values: &mut Buffer<u32>, count: u64, tile_starts: &Buffer<u32>);
        fn count_bits(words: &Buffer<u32>, count: u64, counts: &mut Buffer<u32>);
    }
}

impl Gpu {
    /// Replaces each value by the sum of those before it, which wraps, and waits for the sum of all.
    pub fn exclusive_sum(&self, values: &mut Buffer<u32>) -> Result<u32> {
        let tile_starts = self.queue_scan(values)?;
        tile_starts.get(tile_starts.len() - 1)
    }

    /// [`Self::exclusive_sum`] without the total, and so without a wait.
    pub fn queue_exclusive_sum(&self, values: &mut Buffer<u32>) -> Result<()> {
        self.queue_scan(values).map(drop)
    }

    /// The set bits of each word.
    pub(crate) fn count_bits(&self, words: &Buffer<u32>, counts: &mut Buffer<u32>) -> Result<()> {
        let count = words.len().min(counts.len());
        // SAFETY: both are as long as that.
        unsafe { Kernels::on(self).count_bits(Grid::covering(count), words, count as u64, counts) }
    }

    /// Returns the sum before each tile, then the total.
    fn queue_scan(&self, values: &mut Buffer<u32>) -> Result<Buffer<u32>> {
        let (count, tiles) = (values.len() as u64, values.len().div_ceil(TILE));
        let mut tile_starts = self.alloc(tiles + 1)?;
        let kernels = Kernels::on(self);
        let grid = Grid::new(tiles, Grid::BLOCK_THREADS);
        // SAFETY: there is a block and a sum for each tile of `values`, and room for the total.
        unsafe {
            kernels.sum_tiles(grid, values, count, &mut tile_starts)?;
            kernels.scan_tile_sums(Grid::covering(1), &mut tile_starts, tiles as u32)?;
            kernels.scan_tiles(grid, values, count, &tile_starts)?;
        }
        Ok(tile_starts)
    }
}
