// How often the lines of each direction enter a region.
#include "regions/tally.cuh"

constexpr u32 LINES = DIRECTIONS / 2;

// `Entries` in surface.rs.
struct Entries {
  u32 counts[LINES];

  __device__ void add_to(Entries& total) const {
#pragma unroll
    for (u32 line = 0; line < LINES; ++line) {
      if (counts[line]) atomicAdd(&total.counts[line], counts[line]);
    }
  }
};

// `entries` starts as zeros; label n is at n - 1.
KERNEL count_entries(Lattice lattice, const u32* labels, Entries* entries) {
  const uint3 corner = Tile(lattice).corner;
  const auto add = [&](Entries& part, u32 label, u32 voxel, uint3 place) {
    const u32 earlier =
        lattice.directions({corner.x + place.x, corner.y + place.y, corner.z + place.z}) & EARLIER;
    const u32 inside =
        lattice.select(voxel, earlier, from(labels), [&](u32 other) { return other == label; });
#pragma unroll
    for (u32 line = 0; line < LINES; ++line) part.counts[line] += ~inside >> line & 1;
  };
  tally<Entries>(lattice, label_in(labels), add,
                 [&](u32 label, const Entries& part) { part.add_to(entries[label - 1]); });
}
