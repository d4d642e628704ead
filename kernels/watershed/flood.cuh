// The state of the flood, which docs/watershed.md defines.
#pragma once

#include "common/reduce.cuh"
#include "regions/tile.cuh"
#include "watershed/relief.cuh"

// A voxel's step is 0 on a marker or the background, 1 beside a lower voxel, and on a plateau 2 more
// than its neighbours' least.
constexpr u32 MARKER = 0, SHORE = 1, PLATEAU = 2;
constexpr u32 UNKNOWN = ~0u;

// `FloodRef` in gpu/kernels.rs.
struct Flood {
  u32* steps;
  // A marker's label; a shore voxel's parent; for a plateau voxel, the shore or marker voxel in which
  // its chain of parents leaves the plateau. UNKNOWN while the voxel is pending.
  u32* links;
  // The tied voxels on the shore, then those on plateaus, by rising step.
  u32* queue;
};

// Reserves `wanted` places for each lane after `*count`, and returns this lane's first. The whole warp calls
// it.
__device__ inline u32 reserve(u32* count, u32 wanted) {
  if (!__any_sync(ALL_LANES, wanted)) return 0;
  const auto [before, total] = warp_prefix_sum(wanted);
  const u32 first = lane_index() == 0 ? atomicAdd(count, total) : 0;
  return __shfl_sync(ALL_LANES, first, 0) + before;
}

// Adds to a queue the voxels of a column that have a bit in `rows`. The whole warp calls it. One atomic
// serves all of its rows, since all warps share the count.
__device__ inline void enqueue(const Column& column, u32 rows, u32* queue, u32* count) {
  if (!__any_sync(ALL_LANES, rows)) return;
  u32 place = __shfl_sync(ALL_LANES, reserve(count, __popc(rows)), 0);
  for (u32 row = 0; row < column.rows; ++row) {
    const u32 lanes = __ballot_sync(ALL_LANES, rows >> row & 1);
    if (rows >> row & 1) queue[place + __popc(lanes & bits_below(lane_index()))] = column.voxel(row);
    place += __popc(lanes);
  }
}
