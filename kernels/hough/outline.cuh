// What passes from one step to the next. `outline.rs` has the same structs, and says what they hold.
#pragma once

#include "hough/constants.cuh"

struct Directions {
  const float2* table;

  // The direction of one of `rays` rays, a power of two.
  __device__ float2 operator()(u32 ray, u32 rays) const { return __ldg(&table[ray * (MAX_RAYS / rays)]); }

  // The same, half a step on.
  __device__ float2 of_ray(u32 ray, u32 rays) const { return (*this)(2 * ray + 1, 2 * rays); }
};

// Whether these rays are as good as all that the frame leaves, of which there must be half.
__device__ inline bool is_whole(u64 rays, u32 framed) {
  return float(__popcll(rays)) >= WHOLE * float(max(framed, RAYS / 2));
}

struct Centre {
  i32 x, y;
  u32 band;
};

struct Outline {
  float x, y, radius, stretch[2], sign;
  u32 level;

  // How far from it its edges may lie.
  __device__ float tolerance() const { return fminf(LEAST_MISS + MISS_A_RADIUS * radius, MOST_MISS); }

  __device__ float elongation() const {
    return sqrtf(stretch[0] * stretch[0] + stretch[1] * stretch[1]) / radius;
  }
};

struct Fit {
  u64 arcs;
  Outline outline;
  u32 framed, curving;
  float strength, roughness, lobes;

  __device__ float coverage() const { return float(__popcll(arcs)) / RAYS; }
};

static_assert(sizeof(Fit) == 56, "the host reads it");

// `OfFrame` in `gpu/kernels.rs`.
template <typename T, typename Frame = u32>
struct OfFrame {
  T item;
  Frame frame;
};

// A list in no particular order. It counts what does not fit too, so that the host can make room
// and launch again. `ListRef` in `gpu/kernels.rs`.
template <typename T>
struct List {
  T* items;
  u64* count;
  u64 capacity;

  __device__ void push(const T& item) const {
    const u64 index = atomicAdd(count, 1ull);
    if (index < capacity) items[index] = item;
  }
};
