// A histogram of the power of a lattice of gradients.
#include "hough/gradient.cuh"

constexpr u32 BINS = 1 << (31 - BIN_SHIFT);
static_assert(SAMPLES_A_SIDE == BLOCK_THREADS, "a block takes a row of the lattice");

// One of `count` evenly spread places along a side, the same from either end.
__device__ i32 lattice(i32 index, i32 count, i32 side) {
  const auto from_end = [&](i32 index) { return (2 * index + 1) * side / (2 * count); };
  return 2 * index < count ? from_end(index) : side - 1 - from_end(count - 1 - index);
}

// Each level has SAMPLES_A_SIDE blocks.
KERNEL count_gradients(Planes planes, u32* histograms) {
  const u32 row = blockIdx.x % SAMPLES_A_SIDE, level = blockIdx.x / SAMPLES_A_SIDE;
  const u32 levels = gridDim.x / SAMPLES_A_SIDE;
  for (u32 finer = 0; finer < level; ++finer) planes = planes.coarser();
  if (row >= planes.size.height) return;

  __shared__ u32 counts[BINS];
  for (u32 bin = threadIdx.x; bin < BINS; bin += BLOCK_THREADS) counts[bin] = 0;
  __syncthreads();

  const Size samples = {min(planes.size.width, i32(SAMPLES_A_SIDE)), min(planes.size.height, i32(SAMPLES_A_SIDE))};
  if (samples.contains(threadIdx.x, row)) {
    const i32 x = lattice(threadIdx.x, samples.width, planes.size.width);
    const i32 y = lattice(row, samples.height, planes.size.height);
    const float power = Gradient::at(planes, x, y).power;
    if (isfinite(power)) atomicAdd(&counts[__float_as_uint(power) >> BIN_SHIFT], 1);
  }
  __syncthreads();

  for (u32 bin = threadIdx.x; bin < BINS; bin += BLOCK_THREADS) {
    if (counts[bin] != 0) atomicAdd(&histograms[(own_frame() * levels + level) * BINS + bin], counts[bin]);
  }
}
