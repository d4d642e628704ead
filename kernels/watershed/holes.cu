// A hole is a component of the background that does not leak through the volume's faces or a drain.
#include "regions/runs.cuh"

KERNEL pack_background(Lattice lattice, const u8* foreground, Packing background) {
  background.record(lattice, [&](u32 voxel) { return !foreground[voxel]; });
}

// `drains` may be null.
KERNEL find_leaks(Components background, const u8* drains, RankedSet leaky) {
  background.runs.with_member_of_lane([&](u32 voxel, u32 row, u32 x) {
    if (background.runs.lattice.on_border(voxel) || (drains && drains[voxel]))
      leaky.insert(background.at(row, x));
  });
}

KERNEL fill_holes(Components background, RankedSet leaky, u8* foreground) {
  background.runs.with_member_of_lane([&](u32 voxel, u32 row, u32 x) {
    if (!leaky.contains(background.at(row, x))) foreground[voxel] = 1;
  });
}
