// The levels of the pyramid, and the tiles that blocks cut them into.
#pragma once

#include "common/grid.cuh"

// `REACH`, `Size` and `Band` in `pyramid.rs`.
constexpr i32 REACH = 32;

struct Size {
  i32 width, height;

  __device__ bool contains(i32 x, i32 y) const { return u32(x) < u32(width) && u32(y) < u32(height); }
  __device__ u64 index(i32 x, i32 y) const { return u64(u32(y)) * u32(width) + u32(x); }
  __device__ u64 pixels() const { return index(0, height); }
  __device__ Size halved() const { return {(width + 1) / 2, (height + 1) / 2}; }
  __device__ Size padded() const { return {width + 2 * REACH, height + 2 * REACH}; }
  __device__ float2 middle() const { return {0.5f * float(width - 1), 0.5f * float(height - 1)}; }
};

struct Band {
  u32 level;
  i32 min_radius, max_radius;
  u32 min_votes;
};

// A launch over pixels has a layer for each frame.
__device__ inline u32 own_frame() { return blockIdx.y; }

// One level of each frame, a channel after another. `PlanesRef` in `gpu/kernels.rs`.
struct Planes {
  float* values;
  Size size;
  u64 channels;

  // Where a channel of this block's frame starts.
  __device__ u64 start(u32 channel) const { return (own_frame() * channels + channel) * size.pixels(); }

  // Calls `body` with the index and the five values of each of the five columns around a pixel.
  // Beyond the frame its outermost pixels repeat.
  template <typename Body>
  __device__ void columns_around(u32 channel, i32 x, i32 y, Body body) const {
    const float* rows[5];
#pragma unroll
    for (i32 tap = 0; tap < 5; ++tap) {
      rows[tap] = values + start(channel) + size.index(0, min(max(y + tap - 2, 0), size.height - 1));
    }
#pragma unroll
    for (i32 tap = 0; tap < 5; ++tap) {
      const u32 at = min(max(x + tap - 2, 0), size.width - 1);
      const float column[5] = {rows[0][at], rows[1][at], rows[2][at], rows[3][at], rows[4][at]};
      body(tap, column);
    }
  }
};

// The binomial filter, with a gain of 16.
__device__ inline float smooth(const float (&taps)[5]) {
  return (taps[0] + taps[4]) + 4.f * (taps[1] + taps[3]) + 6.f * taps[2];
}

// The top left pixel of this block's tile, when tiles cover `size` in raster order.
__device__ inline int2 tile_corner(Size size, u32 tile_width, u32 tile_height) {
  const u32 columns = ceil_div(u32(size.width), tile_width);
  return make_int2(blockIdx.x % columns * tile_width, blockIdx.x / columns * tile_height);
}

// This thread's pixel, when a warp has a row of its block's tile. It may lie outside `size`.
__device__ inline int2 thread_pixel(Size size) {
  const int2 corner = tile_corner(size, WARP_LANES, BLOCK_WARPS);
  return make_int2(corner.x + lane_index(), corner.y + warp_in_block());
}
