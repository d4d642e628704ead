// Each region's sums. The values are summed in a second pass, in fixed point scaled to the region's
// own largest, so that the sum is the same in any order.
#include "watershed/lattice.cuh"
#include "watershed/values.cuh"

// `Sums` in region.rs. All zero is the empty region: the lower bounds are inverted.
struct Sums {
  u64 positions[3];
  u64 not_least, greatest;
  u64 value_high, value_low;
  u32 not_lower[3], upper[3];
  u32 voxels, padding;
};

// `COLUMN_ROWS` in gpu/kernels.rs.
constexpr u32 COLUMN_ROWS = 32;

// A thread walks down a short column, so that a warp's loads coalesce. It calls `add(voxel, x, y, z)`
// for each labelled voxel, and `flush(label)` after each stretch of one label.
template <typename Add, typename Flush>
__device__ void walk_column(Lattice lattice, const u32* labels, Add add, Flush flush) {
  const u32 rows = lattice.height * lattice.depth, x = thread_index() % lattice.width;
  const u64 first_row = thread_index() / lattice.width * COLUMN_ROWS;
  u32 current = 0, y = first_row % lattice.height, z = first_row / lattice.height;
  for (u64 row = first_row; row < min(first_row + COLUMN_ROWS, u64(rows)); ++row) {
    const u32 voxel = row * lattice.width + x, label = labels[voxel];
    if (label != current && current) flush(current);
    current = label;
    if (label) add(voxel, x, y, z);
    if (++y == lattice.height) y = 0, ++z;
  }
  if (current) flush(current);
}

// Bounds soon stop growing, and a load is cheaper than an atomic.
template <typename T>
__device__ void grow(T& bound, T value) {
  if (value > __ldcg(&bound)) atomicMax(&bound, value);
}

__device__ double value_at(Samples samples, Scale scale, u32 voxel) {
  return samples.visit([&](auto* stored) { return scale(stored[voxel]); });
}

// `regions` starts as zeros; label n is at n - 1.
KERNEL measure_extents(Lattice lattice, const u32* labels, Samples samples, Scale scale, Sums* regions) {
  Sums part{};
  const auto add = [&](u32 voxel, u32 x, u32 y, u32 z) {
    const u64 value = ordered_double(value_at(samples, scale, voxel));
    const u32 position[3] = {x, y, z};
    for (u32 axis = 0; axis < 3; ++axis) {
      part.positions[axis] += position[axis];
      part.not_lower[axis] = max(part.not_lower[axis], ~position[axis]);
      part.upper[axis] = max(part.upper[axis], position[axis]);
    }
    part.not_least = max(part.not_least, ~value);
    part.greatest = max(part.greatest, value);
    ++part.voxels;
  };
  walk_column(lattice, labels, add, [&](u32 label) {
    Sums& total = regions[label - 1];
    for (u32 axis = 0; axis < 3; ++axis) {
      atomicAdd(&total.positions[axis], part.positions[axis]);
      grow(total.not_lower[axis], part.not_lower[axis]);
      grow(total.upper[axis], part.upper[axis]);
    }
    grow(total.not_least, part.not_least);
    grow(total.greatest, part.greatest);
    atomicAdd(&total.voxels, part.voxels);
    part = {};
  });
}

// `Sums::fixed_point_factor` in region.rs.
__device__ double fixed_point_factor(const Sums& region) {
  const double largest =
      fmax(fabs(double_of_ordered(~region.not_least)), fabs(double_of_ordered(region.greatest)));
  return __longlong_as_double((2107 - max(__double_as_longlong(largest) >> 52, 61ll)) << 52);
}

KERNEL sum_values(Lattice lattice, const u32* labels, Samples samples, Scale scale, Sums* regions) {
  u64 high = 0, low = 0;
  const auto add = [&](u32 voxel, u32, u32, u32) {
    const i64 fixed = value_at(samples, scale, voxel) * fixed_point_factor(regions[labels[voxel] - 1]);
    high += fixed >> 32, low += u32(fixed);
  };
  walk_column(lattice, labels, add, [&](u32 label) {
    atomicAdd(&regions[label - 1].value_high, high);
    atomicAdd(&regions[label - 1].value_low, low);
    high = low = 0;
  });
}
