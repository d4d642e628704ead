// The lowest pass between each pair of groups that touch. They are listed once, and then give what passes.cu
// would find among all voxels again.
#include "common/pairs.cuh"
#include "common/reduce.cuh"
#include "regions/tile.cuh"
#include "watershed/relief.cuh"

// `Pass` in gpu/kernels.rs. It starts as zeros.
struct alignas(16) Pass {
  u64 pair, not_height;
};

// Calls `visit(pair, height)` once for each other region among a voxel's earlier neighbours.
template <typename Key, typename Visit>
__device__ void for_each_pass_back(const Lattice& lattice, const Key* keys, const u32* regions, u32 voxel,
                                   u32 directions, Visit visit) {
  constexpr u32 COUNT = DIRECTIONS / 2;
  const u32 own = regions[voxel];
  u32 others[COUNT];
  Key heights[COUNT];
#pragma unroll
  for (u32 i = 0; i < COUNT; ++i) {
    const bool exists = directions >> i & 1;
    others[i] = exists ? regions[lattice.neighbour(voxel, i)] : 0;
    heights[i] = exists ? keys[lattice.neighbour(voxel, i)] : 0;
  }
  for (u32& other : others) other = other == own ? 0 : other;
  if (own == 0) return;
  while (true) {
    u32 next = 0;
    for (const u32 other : others) next = max(next, other);
    if (!next) return;
    Key lowest = BACKGROUND<Key>;
#pragma unroll
    for (u32 i = 0; i < COUNT; ++i) {
      if (others[i] == next) lowest = min(lowest, heights[i]), others[i] = 0;
    }
    visit(pair_of(own, next), max(lowest, keys[voxel]));
  }
}

// A tile meets the same few pairs again and again, so they gather in a table of its own first.
constexpr u32 TILE_PASSES = 8 * BLOCK_THREADS;

KERNEL_WITH_BLOCKS(4)
list_passes(Lattice lattice, Relief relief, const u32* __restrict__ regions, const u32* __restrict__ groups,
            Pass* passes, u32 slots, u32* is_full) {
  __shared__ Pass in_tile[TILE_PASSES];
  for (u32 slot = threadIdx.x; slot < TILE_PASSES; slot += BLOCK_THREADS) in_tile[slot] = {};
  __syncthreads();

  const auto list = [&](Pass between_regions) {
    const u32 a = groups[between_regions.pair >> 32], b = groups[u32(between_regions.pair)];
    if (a == b) return;
    if (Pass* const pass = entry_of(pair_of(a, b), passes, slots, is_full))
      grow(pass->not_height, between_regions.not_height);
  };
  const auto add = [&](u64 pair, u64 height) {
    Pass& pass = in_tile[__umulhi(scrambled(pair), TILE_PASSES)];
    u64 owner = static_cast<volatile Pass&>(pass).pair;
    if (owner == 0) owner = atomicCAS(&pass.pair, 0ull, pair);
    if (owner == 0 || owner == pair) grow(pass.not_height, ~height);
    else list({pair, ~height});
  };

  const Column column(lattice);
  relief.visit([&](auto* keys) {
    column.prefetch(keys), column.prefetch(regions);
    for (u32 row = 0; column.is_inside && row < column.rows; ++row)
      for_each_pass_back(lattice, keys, regions, column.voxel(row), lattice.directions(column.place(row)),
                         add);
  });
  __syncthreads();
  for (u32 slot = threadIdx.x; slot < TILE_PASSES; slot += BLOCK_THREADS) list(in_tile[slot]);
}

// Calls `visit(group, other, height)` from both sides of this thread's pass, if it still parts two groups.
template <typename Visit>
__device__ void from_both_sides(const Pass* passes, u32 slots, const u32* groups, Visit visit) {
  ITEM_OF_THREAD(slot, slots);
  const Pass pass = passes[slot];
  const u32 a = groups[pass.pair >> 32], b = groups[u32(pass.pair)];
  if (a != b) visit(a, b, ~pass.not_height), visit(b, a, ~pass.not_height);
}

// `heights` starts as all ones. A stale one only costs time.
KERNEL find_listed_heights(const Pass* passes, u32 slots, const u32* groups, u64* heights) {
  from_both_sides(passes, slots, groups, [&](u32 group, u32, u64 height) {
    if (height < __ldcg(&heights[group])) atomicMin(&heights[group], height);
  });
}

// `across` starts as all ones.
KERNEL find_listed_across(const Pass* passes, u32 slots, const u32* groups, const u64* heights, u32* across) {
  from_both_sides(passes, slots, groups, [&](u32 group, u32 other, u64 height) {
    if (height == heights[group]) atomicMin(&across[group], other);
  });
}
