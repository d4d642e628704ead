// What is summed of a component.
#pragma once

#include "common/grid.cuh"

// `Sums` in component.rs. All zero is the empty component. The alignment halves the stores of one.
struct alignas(16) Sums {
  u64 sum_x, sum_y;
  u64 second_low[3];
  u32 second_high[3];
  u32 area;
  u32 first_x, top;
  u32 not_left, right, bottom;
  u32 padding;
};
