// Ways for many threads to make one value.
#pragma once

#include <cub/warp/warp_scan.cuh>

#include "common/grid.cuh"

// Every lane calls it, and gets the result.
template <typename T, typename Combine>
__device__ T warp_reduce(T value, Combine combine) {
#pragma unroll
  for (u32 distance = WARP_LANES / 2; distance > 0; distance /= 2)
    value = combine(value, __shfl_xor_sync(ALL_LANES, value, distance));
  return value;
}

template <typename T>
__device__ T warp_sum(T value) {
  return warp_reduce(value, [](T a, T b) { return a + b; });
}

// The last shuffle tells the compiler that all lanes have the same.
__device__ inline u32 warp_min(u32 value) {
  return __shfl_sync(ALL_LANES, warp_reduce(value, [](u32 a, u32 b) { return min(a, b); }), 0);
}

__device__ inline u32 warp_max(u32 value) { return ~warp_min(~value); }

struct PrefixSum {
  // Of the lanes before this one, and of all.
  u32 before, total;
};

__device__ inline PrefixSum warp_prefix_sum(u32 value) {
  cub::WarpScan<u32>::TempStorage unused_by_shuffles;
  PrefixSum sum;
  cub::WarpScan<u32>(unused_by_shuffles).ExclusiveSum(value, sum.before, sum.total);
  return sum;
}

// Bounds soon stop growing, and a load is cheaper than an atomic. A stale one only costs time.
template <typename T>
__device__ void grow(T& bound, T value) {
  if (value > *static_cast<volatile T*>(&bound)) atomicMax(&bound, value);
}
