// A hole is a piece of the background that does not leak through the volume's faces.
#include "watershed/pieces.cuh"

KERNEL record_background(const u8* foreground, u32 count, RankedSet background) {
  if (warp_is_past(count)) return;
  background.record(thread_index(), thread_index() < count && !foreground[thread_index()]);
}

KERNEL leak_through_faces(Lattice lattice, Pieces background) {
  ITEM_OF_THREAD(voxel, lattice.count());
  if (lattice.on_border(voxel) && background.members.contains(voxel)) background.leak(voxel);
}

KERNEL fill_holes(Pieces background, u32 count, u8* foreground) {
  ITEM_OF_THREAD(voxel, count);
  if (background.sealed_root(voxel) != OUTSIDE) foreground[voxel] = 1;
}
