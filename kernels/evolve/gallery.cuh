// The pictures that are searched together. Each has one layer of every grid.
#pragma once
#include "evolve/round.cuh"

struct Picture {
  Scene scene;
  const Pixel* target;
  // The square root of each pixel's importance.
  const float* emphases;
  i32* errors;
};

// `Gallery` in gpu/kernels.rs. Every array has the same room for each picture.
struct Gallery {
  const Scene* scenes;
  const Pixel* targets;
  const float* emphases;
  i32* errors;
  u32 pixels_each, shapes_each, cells_a_table, padding;

  __device__ Picture own_picture() const {
    const u32 start = blockIdx.y * pixels_each;
    return {scenes[blockIdx.y], targets + start, emphases + start, errors + start};
  }

  // This picture's part of an array with an entry a shape.
  template <typename T>
  __device__ T* own(T* genomes) const {
    return genomes + blockIdx.y * shapes_each;
  }
};
