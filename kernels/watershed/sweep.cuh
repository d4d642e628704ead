// The lowest neighbours of every voxel. A thread goes down its column, and reads each slab of 3 by 3 in x
// and z once, for the three voxels that it lies beside.
#pragma once

#include "regions/tile.cuh"
#include "watershed/relief.cuh"

// The directions are those from its middle.
template <typename Key>
struct Slab {
  Key middle;
  // Among the middle's neighbours, and among those of a voxel one step along y.
  Lowest<Key> around, across;
};

// Reads a column's slabs. Where the lattice ends, a step stays where it is. That repeats the voxel or a
// neighbour, which changes no least key.
template <typename Key>
class Slabs {
 public:
  __device__ Slabs(const Lattice& lattice, const Key* keys, uint3 top) : lattice(lattice) {
    const u32 x = min(top.x, lattice.width - 1), plane = lattice.width * lattice.height;
    const u32 xs[3] = {x - (x > 0), x, x + (x + 1 < lattice.width)};
    const u32 zs[3] = {top.z - (top.z > 0), top.z, top.z + (top.z + 1 < lattice.depth)};
    for (u32 i = 0; i < 9; ++i) lines[i] = keys + (zs[i / 3] * plane + xs[i % 3]);
  }

  __device__ Slab<Key> at(u32 y) const {
    const auto one = [&](u32 i) {
      return Lowest<Key>{__ldg(lines[i] + y * lattice.width), 1u << (i / 3 * 9 + 3 + i % 3)};
    };
    const Lowest<Key> middle = one(4), sides = one(1).with(one(3)).with(one(5)).with(one(7));
    const Lowest<Key> all = sides.with(one(0)).with(one(2)).with(one(6)).with(one(8));
    const bool has_edges = lattice.neighbours >> 1 & 1, has_corners = lattice.neighbours & 1;
    return {middle.key, has_edges ? all : sides, has_edges ? middle.with(has_corners ? all : sides) : middle};
  }

 private:
  const Lattice& lattice;
  const Key* lines[9];
};

// Calls `visit(row, key, lowest)` in all lanes for each row of the column. A lane outside the lattice has the
// background. Where `lowest.key` is not under `key`, it may be `key` itself, with no directions.
template <typename Key, typename Visit>
__device__ void sweep(const Lattice& lattice, const Column& column, const Key* keys, Visit visit) {
  if (column.rows == 0) return;
  column.prefetch(keys);
  const Slabs<Key> slabs(lattice, keys, column.top);
  Slab<Key> before = slabs.at(column.top.y - (column.top.y > 0)), own = slabs.at(column.top.y);
#pragma unroll 1
  for (u32 row = 0; row < column.rows; ++row) {
    const Slab<Key> after = slabs.at(min(column.top.y + row + 1, lattice.height - 1));
    Lowest<Key> lowest = own.around.with({before.across.key, before.across.directions >> 3})
                             .with({after.across.key, after.across.directions << 3});
    lowest.directions &= lattice.directions(column.place(row));
    visit(row, column.is_inside ? own.middle : BACKGROUND<Key>, lowest);
    before = own, own = after;
  }
}
