// The size, box and moments of each region.
#include "regions/shape.cuh"
#include "regions/tally.cuh"

using u128 = unsigned __int128;

// Some voxels of one tile, counted from its corner so that 32 bits hold every sum.
struct Piece {
  u32 positions[3], products[PRODUCTS];
  u32 not_lower[3], upper[3];
  u32 voxels, not_first;

  __device__ void add(u32 voxel, uint3 place) {
    const u32 at[3] = {place.x, place.y, place.z};
    for (u32 axis = 0; axis < 3; ++axis) {
      positions[axis] += at[axis];
      products[axis] += at[axis] * at[axis];
      products[axis + 3] += at[axis] * at[(axis + 1) % 3];
      not_lower[axis] = max(not_lower[axis], ~at[axis]);
      upper[axis] = at[axis];
    }
    ++voxels, not_first = max(not_first, ~voxel);
  }

  __device__ void add_to(Piece& total) const {
    for (u32 axis = 0; axis < 3; ++axis) {
      atomicAdd(&total.positions[axis], positions[axis]);
      atomicMax(&total.not_lower[axis], not_lower[axis]);
      atomicMax(&total.upper[axis], upper[axis]);
    }
    for (u32 i = 0; i < PRODUCTS; ++i) atomicAdd(&total.products[i], products[i]);
    atomicAdd(&total.voxels, voxels);
    atomicMax(&total.not_first, not_first);
  }

  __device__ void add_to(Shape& total, uint3 tile_corner) const {
    const u32 corner[3] = {tile_corner.x, tile_corner.y, tile_corner.z};
    const auto placed = [&](u32 axis) { return positions[axis] + u64(voxels) * corner[axis]; };
#pragma unroll
    for (u32 axis = 0; axis < 3; ++axis) {
      atomicAdd(&total.positions[axis], placed(axis));
      atomicMax(&total.not_lower[axis], not_lower[axis] - corner[axis]);
      atomicMax(&total.upper[axis], upper[axis] + corner[axis]);
    }
#pragma unroll
    for (u32 i = 0; i < PRODUCTS; ++i) {
      const u32 a = i % 3, b = (a + i / 3) % 3;
      const u128 sum = products[i] + u128(corner[a]) * placed(b) + u64(corner[b]) * positions[a];
      const u64 low = sum;
      const u32 high = u32(sum >> 64) + (atomicAdd(&total.products_low[i], low) + low < low);
      if (high) atomicAdd(&total.products_high[i], high);
    }
    atomicAdd(&total.voxels, voxels);
    atomicMax(&total.not_first, not_first);
  }
};

// `shapes` starts as zeros; label n is at n - 1.
KERNEL sum_shapes(Lattice lattice, const u32* labels, Shape* shapes) {
  tally<Piece>(
      lattice, label_in(labels), [](Piece& piece, u32, u32 voxel, uint3 place) { piece.add(voxel, place); },
      [&](u32 label, const Piece& piece) { piece.add_to(shapes[label - 1], Tile(lattice).corner); });
}
