// A hole is a component of the background that does not leak through the volume's faces or a drain.
#include "regions/runs.cuh"
#include "regions/tile.cuh"

KERNEL pack_background(Lattice lattice, const u8* foreground, Packing background) {
  const Column column(lattice);
  for (u32 row = 0; row < column.rows; ++row)
    background.record(lattice, column.place(row), column.is_inside && !foreground[column.voxel(row)]);
}

// `drains` may be null.
KERNEL find_leaks(Components background, const u8* drains, RankedSet leaky) {
  const Lattice& lattice = background.runs.lattice;
  background.runs.for_each_member([&](u32 voxel, u32 row, u32 x) {
    if (lattice.on_border(lattice.position(voxel)) || (drains && drains[voxel]))
      leaky.insert(background.at(row, x));
  });
}

KERNEL fill_holes(Components background, RankedSet leaky, u8* foreground) {
  background.runs.for_each_member([&](u32 voxel, u32 row, u32 x) {
    if (!leaky.contains(background.at(row, x))) foreground[voxel] = 1;
  });
}
