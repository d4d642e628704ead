// Light work on each item of a long array, by a grid that just fills the GPU. With a thread an item, too
// few loads would be in flight to keep the memory busy.
#pragma once

#include "common/grid.cuh"

// Calls `use(item, load(item))` for this thread's share of the items. Several loads come before their uses.
template <typename Load, typename Use>
__device__ void for_each_item(u32 count, Load load, Use use) {
  constexpr u32 IN_FLIGHT = 4, BLOCK_ITEMS = IN_FLIGHT * BLOCK_THREADS;
  for (u32 batch = blockIdx.x; batch < ceil_div(count, BLOCK_ITEMS); batch += gridDim.x) {
    const u32 first = batch * BLOCK_ITEMS + threadIdx.x;
    decltype(load(0)) loaded[IN_FLIGHT]{};
#pragma unroll
    for (u32 i = 0; i < IN_FLIGHT; ++i) {
      if (first + i * BLOCK_THREADS < count) loaded[i] = load(first + i * BLOCK_THREADS);
    }
#pragma unroll
    for (u32 i = 0; i < IN_FLIGHT; ++i) {
      if (first + i * BLOCK_THREADS < count) use(first + i * BLOCK_THREADS, loaded[i]);
    }
  }
}

// A `load` that reads an array.
template <typename T>
__device__ auto from(const T* array) {
  return [array](i64 item) { return array[item]; };
}
