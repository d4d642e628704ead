// Exclusive prefix sums in three launches: sum each tile, scan those sums, scan each tile.
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

#include "common/grid.cuh"

constexpr u32 SCAN_TILE = 4096;
constexpr u32 THREAD_ITEMS = SCAN_TILE / BLOCK_THREADS;
static_assert(THREAD_ITEMS * BLOCK_THREADS == SCAN_TILE);

// Scans up to a tile of values in place, starting from `carried`, and returns the sum at its end.
__device__ u32 scan_tile(u32* values, u64 remaining, u32 carried) {
  using Load = cub::BlockLoad<u32, BLOCK_THREADS, THREAD_ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Scan = cub::BlockScan<u32, BLOCK_THREADS>;
  using Store = cub::BlockStore<u32, BLOCK_THREADS, THREAD_ITEMS, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  __shared__ union {
    Load::TempStorage load;
    Scan::TempStorage scan;
    Store::TempStorage store;
  } shared;

  const int count = min(remaining, u64(SCAN_TILE));
  u32 items[THREAD_ITEMS], sum;
  Load(shared.load).Load(values, items, count, 0);
  __syncthreads();
  Scan(shared.scan).ExclusiveSum(items, items, sum);
  for (u32& item : items) item += carried;
  __syncthreads();
  Store(shared.store).Store(values, items, count);
  __syncthreads();
  return carried + sum;
}

KERNEL sum_tiles(const u32* values, u64 count, u32* tile_sums) {
  using Reduce = cub::BlockReduce<u32, BLOCK_THREADS>;
  __shared__ Reduce::TempStorage shared;

  u32 sum = 0;
#pragma unroll
  for (u32 item = 0; item < THREAD_ITEMS; ++item) {
    const u64 index = u64(blockIdx.x) * SCAN_TILE + item * BLOCK_THREADS + threadIdx.x;
    if (index < count) sum += values[index];
  }
  sum = Reduce(shared).Sum(sum);
  if (threadIdx.x == 0) tile_sums[blockIdx.x] = sum;
}

// One block. The total goes after the last tile's entry.
KERNEL scan_tile_sums(u32* tile_sums, u32 tiles) {
  u32 total = 0;
  for (u32 first = 0; first < tiles; first += SCAN_TILE)
    total = scan_tile(tile_sums + first, tiles - first, total);
  if (threadIdx.x == 0) tile_sums[tiles] = total;
}

KERNEL scan_tiles(u32* values, u64 count, const u32* tile_starts) {
  const u64 first = u64(blockIdx.x) * SCAN_TILE;
  scan_tile(values + first, count - first, tile_starts[blockIdx.x]);
}

KERNEL count_bits(const u32* words, u64 count, u32* counts) {
  if (thread_index() < count) counts[thread_index()] = __popc(words[thread_index()]);
}
