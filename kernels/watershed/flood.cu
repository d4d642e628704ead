// The flood's first pass over all voxels. plateaus.cu and ties.cu settle the pending ones.
#include "watershed/flood.cuh"
#include "watershed/sweep.cuh"

// `flood.steps` starts as the markers. Links each voxel that has one lowest neighbour below it, and queues
// those that have several.
KERNEL_WITH_BLOCKS(4) survey(Lattice lattice, Relief relief, Flood flood, u32* queued) {
  const Column column(lattice);
  column.prefetch(flood.steps);
  u32 tied = 0, next_marker = column.is_inside ? flood.steps[column.first] : 0;
  relief.visit([&](auto* keys) {
    sweep(lattice, column, keys, [&](u32 row, auto key, auto lowest) {
      if (!column.is_inside) return;
      const u32 voxel = column.voxel(row), marker = is_background(key) ? 0 : next_marker;
      if (row + 1 < column.rows) next_marker = flood.steps[column.voxel(row + 1)];
      const bool is_root = is_background(key) || marker, is_shore = !is_root && lowest.key < key;
      const bool has_parent = is_shore && __popc(lowest.directions) == 1;
      const u32 parent = lattice.neighbour(voxel, lowest_bit(lowest.directions));
      flood.steps[voxel] = is_root ? MARKER : is_shore ? SHORE : UNKNOWN;
      flood.links[voxel] = is_root ? marker : has_parent ? parent : UNKNOWN;
      tied |= u32(is_shore && !has_parent) << row;
    });
  });
  enqueue(column, tied, flood.queue, queued);
}

// Makes the links a forest rooted at the markers, whose labels go back to `flood.steps`.
KERNEL root_at_markers(Flood flood, u32 count) {
  for_each_item(count, from(flood.steps), [&](u32 voxel, u32 step) {
    if (step != MARKER) return;
    flood.steps[voxel] = flood.links[voxel];
    flood.links[voxel] = voxel;
  });
}
