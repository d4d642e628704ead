// The relief's basins as a forest: the lowest pass between two basins is the highest on their path.
// Basins count from 1 in the raster order of their floors; 0 is the background.
#pragma once

#include "common/grid.cuh"

// What lies across the lowest pass of a group that has none.
constexpr u32 NO_GROUP = ~0u;

// `ForestRef` in gpu/kernels.rs. It is at most 32 deep.
struct Forest {
  u64* floors;
  // A root is its own parent.
  u32* parents;
  // The height of the pass to the parent.
  u64* passes;
  u64 count;
};
