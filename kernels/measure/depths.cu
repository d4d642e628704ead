// The greatest squared distance to the background in each region.
#include "regions/tally.cuh"

// The bits of a double that is not negative are in its order.
struct Deepest {
  u64 bits;

  __device__ void add_to(Deepest& total) const { grow(total.bits, bits); }
};

// `deepest` starts as zeros; label n is at n - 1.
KERNEL find_deepest(Lattice lattice, const u32* labels, const u64* squares, Deepest* deepest) {
  tally<Deepest>(
      lattice, label_in(labels),
      [&](Deepest& part, u32, u32 voxel, uint3) { part.bits = max(part.bits, squares[voxel]); },
      [&](u32 label, const Deepest& part) { part.add_to(deepest[label - 1]); });
}
