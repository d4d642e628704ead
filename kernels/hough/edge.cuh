// The edges of a level, a word a pixel.
#pragma once

#include "hough/pyramid.cuh"

// `Edge` in `edge.rs`.
struct alignas(4) Edge {
  // Towards the brighter side.
  i8 normal_x, normal_y;
  // From the pixel's centre to the edge, in 1/256 pixel along the normal's longer axis.
  i8 offset;
  // 1 at the threshold, and 8 more for each doubling of the power; 0 if there is no edge.
  u8 strength;

  __device__ bool is_upright() const { return abs(normal_x) >= abs(normal_y); }

  // From the pixel's centre to the edge, in 1/256 pixel.
  __device__ int2 shift() const { return is_upright() ? make_int2(offset, 0) : make_int2(0, offset); }

  // From `origin` to the edge, if it is that of pixel (x, y).
  __device__ float2 seen_from(float2 origin, i32 x, i32 y) const {
    return {(float(x) - origin.x) + float(shift().x) * (1.f / 256.f),
            (float(y) - origin.y) + float(shift().y) * (1.f / 256.f)};
  }

  __device__ float2 unit_normal() const { return {normal_x * (1.f / UNIT), normal_y * (1.f / UNIT)}; }

  __device__ static Edge unpack(u32 word) {
    return {i8(word), i8(word >> 8), i8(word >> 16), u8(word >> 24)};
  }

  __device__ u32 pack() const {
    return u8(normal_x) | u8(normal_y) << 8 | u8(offset) << 16 | u32(strength) << 24;
  }
};

// `EdgeMapRef` in `gpu/kernels.rs`.
struct EdgeMap {
  u32* words;
  Size size;
  // How many times the usual tolerance an edge's direction has.
  float leeway;
  // The least power of an edge.
  float threshold;

  // 0 if there is no edge, as there is none outside the level.
  __device__ u32 word(i32 x, i32 y) const { return size.contains(x, y) ? __ldg(&words[size.index(x, y)]) : 0; }

  __device__ Edge get(i32 x, i32 y) const { return Edge::unpack(word(x, y)); }
};

// The levels of one frame after another. `LevelsRef` in `gpu/kernels.rs`.
struct Levels {
  const EdgeMap* maps;
  u64 count;

  __device__ const EdgeMap* of_frame(u32 frame) const { return maps + frame * count; }
};
