// Thin edges with sub-pixel positions (Canny's ridges, with Devernay's correction).
#include "hough/edge.cuh"
#include "hough/gradient.cuh"
#include "hough/noise.cuh"

// A block computes a square of gradients, and keeps the edges of all but its rim.
constexpr u32 SQUARE = WARP_LANES;
constexpr u32 EDGE_TILE = SQUARE - 2;
constexpr u32 THREAD_ROWS = SQUARE / BLOCK_WARPS;

// `cpu/edges.rs` explains it.
constexpr float SHARPNESS = 0.04f;

__device__ i8 rounded(float value) { return i8(i32(value + copysignf(0.5f, value))); }

__device__ bool is_peak(float3 profile) { return profile.y > profile.x && profile.y >= profile.z; }

// The edge of a pixel, given the powers through it along x and along y.
__device__ Edge locate(const Gradient& gradient, float3 along_x, float3 along_y, float threshold) {
  if (!(gradient.power >= threshold && (is_peak(along_x) || is_peak(along_y)))) return {};
  const float2 normal = gradient.normal();
  Edge edge = {rounded(normal.x * UNIT), rounded(normal.y * UNIT)};
  const float3 profile = edge.is_upright() ? along_x : along_y;
  const float before = sqrtf(profile.x), peak = sqrtf(profile.y), after = sqrtf(profile.z);
  const float relief = (peak - before) + (peak - after), offset = 0.5f * (after - before) / relief;
  if (!is_peak(profile) || relief < SHARPNESS * peak || !isfinite(offset + normal.x + peak)) return {};

  const u32 bins = (__float_as_uint(profile.y) - __float_as_uint(threshold)) >> BIN_SHIFT;
  edge.offset = rounded(fminf(fmaxf(offset * 256.f, -UNIT), UNIT));
  edge.strength = min(bins + 1, 255u);
  return edge;
}

// A thread has THREAD_ROWS pixels of one column of the square.
KERNEL find_edges(Planes planes, Levels levels, u32 level) {
  __shared__ float powers[SQUARE][SQUARE];
  const EdgeMap edges = levels.of_frame(own_frame())[level];
  const Size size = planes.size;
  const int2 corner = tile_corner(size, EDGE_TILE, EDGE_TILE);
  const i32 column = lane_index(), first_row = warp_in_block() * THREAD_ROWS, x = corner.x + column - 1;

  Gradient gradients[THREAD_ROWS];
#pragma unroll
  for (i32 own = 0; own < THREAD_ROWS; ++own) {
    gradients[own] = Gradient::at(planes, x, corner.y + first_row + own - 1);
    powers[first_row + own][column] = gradients[own].power;
  }
  __syncthreads();

#pragma unroll
  for (i32 own = 0; own < THREAD_ROWS; ++own) {
    const i32 row = first_row + own, y = corner.y + row - 1;
    if (!Size{EDGE_TILE, EDGE_TILE}.contains(column - 1, row - 1) || !size.contains(x, y)) continue;
    const float3 along_x = {powers[row][column - 1], powers[row][column], powers[row][column + 1]};
    const float3 along_y = {powers[row - 1][column], powers[row][column], powers[row + 1][column]};
    const bool has_neighbours = Size{size.width - 2, size.height - 2}.contains(x - 1, y - 1);
    edges.words[size.index(x, y)] =
        has_neighbours ? locate(gradients[own], along_x, along_y, edges.threshold).pack() : 0;
  }
}
