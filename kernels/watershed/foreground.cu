// The foreground, a byte a voxel, and the statistics that choose its threshold.
#include <cub/block/block_reduce.cuh>

#include "watershed/lattice.cuh"
#include "watershed/values.cuh"

// Keeps the voxels where the mask is neither zero nor NaN.
KERNEL keep_masked(Samples mask, u32 count, u8* foreground) {
  ITEM_OF_THREAD(voxel, count);
  if (mask.visit([&](auto* stored) { return stored[voxel] == 0 || is_nan(stored[voxel]); }))
    foreground[voxel] = 0;
}

// Keeps the values above the threshold, or with `dark` those at or below it. NaN is neither.
KERNEL keep_beyond(Samples samples, Scale scale, u32 count, double threshold, u32 dark, u8* foreground) {
  ITEM_OF_THREAD(voxel, count);
  const double value = samples.visit([&](auto* stored) { return scale(stored[voxel]); });
  if (!(dark ? value <= threshold : value > threshold)) foreground[voxel] = 0;
}

// Calls `visit(stored)` for this thread's share of the finite values in the foreground, which may be null.
template <typename Visit>
__device__ void for_each_finite(Samples samples, const u8* foreground, u32 count, Visit visit) {
  samples.visit([&](auto* stored) {
#pragma unroll 4
    for (u64 voxel = thread_index(); voxel < count; voxel += gridDim.x * BLOCK_THREADS) {
      const auto value = stored[voxel];
      if ((!foreground || foreground[voxel]) && value - value == 0) visit(value);
    }
  });
}

// `extent` starts as zeros, and ends as the inverted least and the greatest ordered value.
KERNEL find_extent(Samples samples, const u8* foreground, u32 count, u64* extent) {
  using Reduce = cub::BlockReduce<u64, BLOCK_THREADS>;
  __shared__ Reduce::TempStorage shared[2];

  u64 bounds[2] = {0, 0};
  for_each_finite(samples, foreground, count, [&](auto stored) {
    bounds[0] = max(bounds[0], ~ordered(stored));
    bounds[1] = max(bounds[1], ordered(stored));
  });
  for (u32 end = 0; end < 2; ++end) {
    const u64 bound = Reduce(shared[end]).Reduce(bounds[end], cub::Max());
    if (threadIdx.x == 0) atomicMax(&extent[end], bound);
  }
}

// `Bins` in otsu.rs.
struct Bins {
  double start, per_unit;
  u64 count;
};

// Later bins, which only a 16-bit volume has, are counted in global memory.
constexpr u32 SHARED_BINS = 8192;

KERNEL count_in_bins(Samples samples, const u8* foreground, u32 count, Bins bins, u32* histogram) {
  __shared__ u32 block_histogram[SHARED_BINS];
  for (u32 bin = threadIdx.x; bin < SHARED_BINS; bin += BLOCK_THREADS) block_histogram[bin] = 0;
  __syncthreads();
  for_each_finite(samples, foreground, count, [&](auto stored) {
    const u32 bin = min(u64((double(stored) - bins.start) * bins.per_unit), bins.count - 1);
    const u32 peers = __match_any_sync(__activemask(), bin);
    if (lane_index() == lowest_bit(peers))
      atomicAdd((bin < SHARED_BINS ? block_histogram : histogram) + bin, __popc(peers));
  });
  __syncthreads();
  for (u32 bin = threadIdx.x; bin < SHARED_BINS; bin += BLOCK_THREADS) {
    if (block_histogram[bin]) atomicAdd(&histogram[bin], block_histogram[bin]);
  }
}
