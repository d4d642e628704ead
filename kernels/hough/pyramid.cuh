// The levels of the pyramid, and the tiles that blocks cut them into.
#pragma once

#include "hough/constants.cuh"

// `Size` and `Band` in `pyramid.rs`.
struct Size {
  i32 width, height;

  __device__ bool contains(i32 x, i32 y) const { return u32(x) < u32(width) && u32(y) < u32(height); }
  __device__ u64 index(i32 x, i32 y) const { return u64(u32(y)) * u32(width) + u32(x); }
  __device__ u64 pixels() const { return index(0, height); }
  __device__ Size halved() const { return {(width + 1) / 2, (height + 1) / 2}; }
  __device__ Size padded() const { return {width + 2 * REACH, height + 2 * REACH}; }
  __device__ float2 middle() const { return {0.5f * float(width - 1), 0.5f * float(height - 1)}; }

  // Whether a point lies inside, and clear of the gradients that the frame bends.
  __device__ bool frames(float2 point) const {
    const auto has = [](float place, i32 side) {
      return place >= FRAME_MARGIN && place <= float(side - 1) - FRAME_MARGIN;
    };
    return has(point.x, width) && has(point.y, height);
  }

  // How many tiles cover it along each axis.
  __device__ Size in_tiles(Size tile) const {
    return {(width + tile.width - 1) / tile.width, (height + tile.height - 1) / tile.height};
  }
};

struct Band {
  u32 level;
  i32 min_radius, max_radius, min_votes;
};

// A launch over pixels has a layer for each frame.
__device__ inline u32 own_frame() { return blockIdx.y; }

// One level of each frame, a channel after another. The coarser levels follow it.
// `PlanesRef` in `gpu/kernels.rs`.
struct Planes {
  float* values;
  Size size;
  u64 channels;

  // Where a channel of this block's frame starts.
  __device__ u64 start(u32 channel) const { return (own_frame() * channels + channel) * size.pixels(); }

  __device__ Planes coarser() const {
    return {values + gridDim.y * channels * size.pixels(), size.halved(), channels};
  }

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

// The top left pixel of a tile, when tiles cover `size` in raster order.
__device__ inline int2 tile_corner(Size size, Size tile, u32 index) {
  const u32 columns = size.in_tiles(tile).width;
  return make_int2(index % columns * tile.width, index / columns * tile.height);
}
