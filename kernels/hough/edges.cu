// Thin edges with sub-pixel positions (Canny's ridges, with Devernay's correction).
#include "hough/constants.cuh"
#include "hough/edge.cuh"
#include "hough/gradient.cuh"

// A block has a patch of pixels, and a thread some rows of one of its columns. The filter spends two
// columns at each side, and the ridges need one more pixel all round. `EDGE_TILE` in `gpu/kernels.rs`.
constexpr i32 THREAD_ROWS = 8, PATCH_ROWS = BLOCK_WARPS * THREAD_ROWS;
constexpr i32 SPENT_COLUMNS = 3, SPENT_ROWS = 1;
constexpr i32 TILE_WIDTH = WARP_LANES - 2 * SPENT_COLUMNS, TILE_HEIGHT = PATCH_ROWS - 2 * SPENT_ROWS;

__device__ i8 rounded(float value) { return i8(i32(value + copysignf(0.5f, value))); }

__device__ bool is_peak(float3 profile) { return profile.y > profile.x && profile.y >= profile.z; }

// The edge of a pixel, given the powers through it along x and along y.
__device__ Edge locate(const Gradient& gradient, float3 along_x, float3 along_y, float threshold) {
  const float2 normal = gradient.normal();
  const bool is_upright = fabsf(normal.x) >= fabsf(normal.y);
  Edge edge = {rounded(normal.x * UNIT), rounded(normal.y * UNIT)};
  // Rounding must not hide which axis is the longer.
  if (abs(edge.normal_x) == abs(edge.normal_y)) {
    if (is_upright) edge.normal_y -= edge.normal_y > 0 ? 1 : -1;
    if (!is_upright) edge.normal_x -= edge.normal_x > 0 ? 1 : -1;
  }
  const float3 profile = is_upright ? along_x : along_y;
  const float before = sqrtf(profile.x), peak = sqrtf(profile.y), after = sqrtf(profile.z);
  const float relief = (peak - before) + (peak - after), offset = 0.5f * (after - before) / relief;
  // A slanted ridge looks broader along an axis.
  const float slant = is_upright ? normal.x : normal.y, least_relief = SHARPNESS * peak * (slant * slant);
  if (!is_peak(profile) || relief < least_relief || !isfinite(offset + normal.x + peak)) return {};

  const u32 bins = (__float_as_uint(profile.y) - __float_as_uint(threshold)) >> BIN_SHIFT;
  edge.offset = rounded(fminf(fmaxf(offset * 256.f, -UNIT), UNIT));
  edge.strength = min(bins + 1, 255u);
  return edge;
}

// `Gradient::power` from pixel (x, y) downwards. The lanes have neighbouring columns, and lend each other
// their sums.
__device__ void column_powers(const Planes& planes, i32 x, i32 y, float (&powers)[THREAD_ROWS]) {
  const Size size = planes.size;
#pragma unroll 1
  for (u32 channel = 0; channel < planes.channels; ++channel) {
    const float* top = planes.values + planes.start(channel) + min(max(x, 0), size.width - 1);
    float values[THREAD_ROWS + 4];
#pragma unroll
    for (i32 row = 0; row < THREAD_ROWS + 4; ++row)
      values[row] = top[size.index(0, min(max(y + row - 2, 0), size.height - 1))];
#pragma unroll
    for (i32 row = 0; row < THREAD_ROWS; ++row) {
      const float column[5] = {values[row], values[row + 1], values[row + 2], values[row + 3], values[row + 4]};
      const auto beside = [](float own, i32 by) { return __shfl_sync(ALL_LANES, own, lane_index() + by); };
      const float s = smooth(column), d = slope(column);
      const float dx = slope({beside(s, -2), beside(s, -1), s, beside(s, 1), beside(s, 2)});
      const float dy = smooth({beside(d, -2), beside(d, -1), d, beside(d, 1), beside(d, 2)});
      powers[row] += dx * dx + dy * dy;
    }
  }
}

// The blocks take the tiles of one level after another. Few pixels are ridges, so those are listed
// first, and whole warps then locate them.
KERNEL find_edges(Planes planes, Levels levels) {
  __shared__ float powers[PATCH_ROWS][WARP_LANES];
  __shared__ uchar2 ridges[TILE_WIDTH * TILE_HEIGHT];
  __shared__ u32 ridge_count;

  const Size tile = {TILE_WIDTH, TILE_HEIGHT};
  const EdgeMap* level = levels.of_frame(own_frame());
  u32 index = blockIdx.x;
  for (; index >= planes.size.in_tiles(tile).pixels(); planes = planes.coarser(), ++level)
    index -= planes.size.in_tiles(tile).pixels();
  const EdgeMap edges = *level;
  const Size size = planes.size;
  const int2 corner = tile_corner(size, tile, index), patch = {corner.x - SPENT_COLUMNS, corner.y - SPENT_ROWS};
  const i32 column = lane_index(), first_row = warp_in_block() * THREAD_ROWS;

  float own[THREAD_ROWS] = {};
  column_powers(planes, patch.x + column, patch.y + first_row, own);
#pragma unroll
  for (i32 row = 0; row < THREAD_ROWS; ++row) powers[first_row + row][column] = own[row];
  if (threadIdx.x == 0) ridge_count = 0;
  __syncthreads();

  const auto along = [&](i32 column, i32 row, i32 dx, i32 dy) {
    return float3{powers[row - dy][column - dx], powers[row][column], powers[row + dy][column + dx]};
  };
#pragma unroll
  for (i32 down = 0; down < THREAD_ROWS; ++down) {
    const i32 row = first_row + down, x = patch.x + column, y = patch.y + row;
    if (!tile.contains(column - SPENT_COLUMNS, row - SPENT_ROWS) || !size.contains(x, y)) continue;
    edges.words[size.index(x, y)] = 0;
    // The outermost pixels have no neighbours to be a ridge between.
    if (own[down] >= edges.threshold && Size{size.width - 2, size.height - 2}.contains(x - 1, y - 1) &&
        (is_peak(along(column, row, 1, 0)) || is_peak(along(column, row, 0, 1))))
      ridges[atomicAdd(&ridge_count, 1)] = make_uchar2(column, row);
  }
  __syncthreads();

  for (u32 ridge = threadIdx.x; ridge < ridge_count; ridge += BLOCK_THREADS) {
    const auto [column, row] = ridges[ridge];
    const i32 x = patch.x + column, y = patch.y + row;
    const float3 along_x = along(column, row, 1, 0), along_y = along(column, row, 0, 1);
    edges.words[size.index(x, y)] = locate(Gradient::at(planes, x, y), along_x, along_y, edges.threshold).pack();
  }
}
