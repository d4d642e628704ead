// The relief: what is flooded, as unsigned keys of 32 or 64 bits in the order of its values.
#pragma once

#include "regions/lattice.cuh"

// The largest key stands for the background, and for what no marker reaches.
template <typename Key>
constexpr Key BACKGROUND = Key(-1);

// `ReliefRef` in gpu/kernels.rs.
struct Relief {
  void* keys;
  u64 is_wide;

  template <typename Body>
  __device__ auto visit(Body body) const {
    return is_wide ? body(static_cast<u64*>(keys)) : body(static_cast<u32*>(keys));
  }
};

// `Encoding` in keys.rs.
struct Encoding {
  enum : u32 { INTEGER, SINGLE, DOUBLE } kind;
  u32 inverted;
  u64 base, highest;
};

template <typename Key>
__device__ bool is_background(Key key) {
  return key == BACKGROUND<Key>;
}

template <typename Key>
struct Lowest {
  Key key;
  // The directions that have it. They mean nothing if it is the background.
  u32 directions;

  __device__ void offer(Key other, u32 bit) {
    directions = (other < key ? 0 : directions) | (other <= key ? bit : 0);
    key = min(key, other);
  }

  __device__ Lowest with(Lowest other) const {
    other.offer(key, directions);
    return other;
  }
};

template <typename Key>
__device__ Lowest<Key> lowest_neighbours(const Lattice& lattice, const Key* keys, u32 voxel) {
  Lowest<Key> lowest{BACKGROUND<Key>, 0};
  lattice.gather(voxel, lattice.directions(voxel), from(keys),
                 [&](Key key, u32 bit) { lowest.offer(key, bit); });
  return lowest;
}

template <typename Key>
__device__ u32 equal_neighbours(const Lattice& lattice, const Key* keys, u32 voxel) {
  const Key own = keys[voxel];
  return lattice.select(voxel, lattice.directions(voxel), from(keys), [&](Key key) { return key == own; });
}
