// The foreground, a byte a voxel, and the statistics that choose its threshold.
#include <cub/block/block_reduce.cuh>

#include "regions/lattice.cuh"
#include "regions/values.cuh"

// Keeps the voxels where the mask is neither zero nor NaN.
KERNEL keep_masked(Samples mask, u32 count, u8* foreground) {
  ITEM_OF_THREAD(voxel, count);
  if (mask.visit([&](auto* stored) { return stored[voxel] == 0 || is_nan(stored[voxel]); }))
    foreground[voxel] = 0;
}

// Keeps the values above the threshold, or with `dark` those at or below it. NaN is neither.
KERNEL keep_beyond(Samples samples, Scale scale, u32 count, double threshold, u32 dark, u8* foreground) {
  ITEM_OF_THREAD(voxel, count);
  const double value = value_at(samples, scale, voxel);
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
  double start, width, per_unit;
  u32 count, is_single;

  __device__ double edge(u32 bin) const {
    return is_single ? float(bin) * float(width) + float(start) : bin * width + start;
  }

  // The quotient can round across an edge, so the edges themselves decide.
  __device__ u32 of(double stored) const {
    const u32 bin = min(__double2uint_rz((stored - start) * per_unit), count - 1);
    return bin + (bin + 1 < count && stored >= edge(bin + 1)) - (bin > 0 && stored < edge(bin));
  }
};

// Later bins, which only a 16-bit volume has, are counted in global memory.
constexpr u32 SHARED_BINS = 8192;

KERNEL count_in_bins(Samples samples, const u8* foreground, u32 count, Bins bins, u32* histogram) {
  __shared__ u32 block_histogram[SHARED_BINS];
  for (u32 bin = threadIdx.x; bin < SHARED_BINS; bin += BLOCK_THREADS) block_histogram[bin] = 0;
  __syncthreads();
  for_each_finite(samples, foreground, count, [&](auto stored) {
    const u32 bin = bins.of(stored);
    const u32 peers = __match_any_sync(__activemask(), bin);
    if (lane_index() == lowest_bit(peers))
      atomicAdd((bin < SHARED_BINS ? block_histogram : histogram) + bin, __popc(peers));
  });
  __syncthreads();
  for (u32 bin = threadIdx.x; bin < SHARED_BINS; bin += BLOCK_THREADS) {
    if (block_histogram[bin]) atomicAdd(&histogram[bin], block_histogram[bin]);
  }
}
