// Sums over the voxels that share a key: in registers down a short column, then in the block's table,
// then once in global memory. All sums are of integers, so their order does not matter.
#pragma once

#include "common/pairs.cuh"
#include "common/reduce.cuh"
#include "regions/tile.cuh"

constexpr u32 TALLY_BITS = 8, TALLY_SLOTS = 1 << TALLY_BITS, TALLY_PROBES = 4;
static_assert(TALLY_SLOTS == BLOCK_THREADS);

// Calls `add(part, key, voxel, place in the tile)` for each voxel whose `key_of(voxel, place in the volume)`
// is not 0, and then `spill(key, part)` for parts that cover them all. A `Part` of zeros is empty, and its
// `add_to` is atomic.
template <typename Part, typename KeyOf, typename Add, typename Spill>
__device__ void tally(const Lattice& lattice, KeyOf key_of, Add add, Spill spill) {
  using Key = decltype(key_of(0, uint3{}));
  __shared__ Key owners[TALLY_SLOTS];
  __shared__ Part parts[TALLY_SLOTS];
  owners[threadIdx.x] = 0, parts[threadIdx.x] = {};
  __syncthreads();

  const auto deposit = [&](Key key, const Part& part) {
#pragma unroll 1
    for (u32 probe = 0; probe < TALLY_PROBES; ++probe) {
      const u32 slot = ((scrambled(key) >> (32 - TALLY_BITS)) + probe) % TALLY_SLOTS;
      const Key owner = atomicCAS(&owners[slot], Key(0), key);
      if (owner == 0 || owner == key) return part.add_to(parts[slot]);
    }
    spill(key, part);
  };

  if (const Column column(lattice); column.is_inside) {
    const auto key_in = [&](u32 row) { return key_of(column.voxel(row), column.place(row)); };
    Key current = 0, next = key_in(0);
    Part part{};
#pragma unroll 1
    for (u32 row = 0;; ++row) {
      const Key key = next;
      next = row + 1 < column.rows ? key_in(row + 1) : 0;
      if (current && (row == column.rows || (key && key != current))) deposit(current, part), part = {};
      if (row == column.rows) break;
      if (key) add(part, current = key, column.voxel(row), column.place_in_tile(row));
    }
  }
  __syncthreads();
  if (owners[threadIdx.x]) spill(owners[threadIdx.x], parts[threadIdx.x]);
}

// A `key_of` for `tally`.
__device__ inline auto label_in(const u32* labels) {
  return [labels](u32 voxel, uint3) { return __ldg(&labels[voxel]); };
}
