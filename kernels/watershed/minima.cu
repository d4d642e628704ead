// A voxel with no lower neighbour is flat. A regional minimum is a component of flat voxels that does not
// leak into an equal voxel which has one.
#include "regions/runs.cuh"
#include "watershed/sweep.cuh"

KERNEL_WITH_BLOCKS(4) pack_flats(Lattice lattice, Relief relief, Packing flats) {
  const Column column(lattice);
  relief.visit([&](auto* keys) {
    sweep(lattice, column, keys, [&](u32 row, auto key, auto lowest) {
      flats.record(lattice, column.place(row), !is_background(key) && lowest.key >= key);
    });
  });
}

KERNEL_WITH_BLOCKS(4) leak_over_edges(Relief relief, Components flats, RankedSet leaky) {
  const Runs& runs = flats.runs;
  runs.for_each_member([&](u32 voxel, u32 row, u32 x) {
    u32 equals = relief.visit([&](auto* keys) { return equal_neighbours(runs.lattice, keys, voxel); });
#pragma unroll 1
    for (u32 line = 0; equals; ++line, equals >>= 3) {
      if (!(equals & 7)) continue;
      const Place place{row + (line / 3 - 1) * runs.lattice.height + line % 3 - 1, x / 32};
      const auto is_flat = [&](int dx) { return runs.shifted(place, dx) >> x % 32 & 1; };
      if (equals & 7 & ~(is_flat(-1) | is_flat(0) << 1 | is_flat(1) << 2))
        return leaky.insert(flats.at(row, x));
    }
  });
}
