// What is summed of a region's voxels.
#pragma once

#include "common/grid.cuh"

// The products xx, yy, zz, xy, yz and zx.
constexpr u32 PRODUCTS = 6;

// `Shape` in shape.rs. All zero is the empty region: the lower bounds are inverted.
struct Shape {
  u64 positions[3];
  u64 products_low[PRODUCTS];
  u32 products_high[PRODUCTS];
  u32 not_lower[3], upper[3];
  u32 voxels, not_first;
};
