// The flood's first and last pass over all voxels. plateaus.cu and ties.cu settle the pending ones.
#include "common/ranked_set.cuh"
#include "watershed/flood.cuh"

// `flood.links` starts as the markers. Links each voxel that has one lowest neighbour below it, and
// queues those that have several.
KERNEL_WITH_BLOCKS(4) survey(Lattice lattice, Relief relief, Flood flood, u32* queued) {
  if (warp_is_past(lattice.count())) return;
  const u32 voxel = thread_index();
  const bool is_tied = thread_index() < lattice.count() && relief.visit([&](auto* keys) {
    const auto key = keys[voxel];
    if (is_background(key) || flood.links[voxel]) {
      flood.steps[voxel] = MARKER;
      if (is_background(key)) flood.links[voxel] = 0;
      return false;
    }
    const auto lowest = lowest_neighbours(lattice, keys, voxel);
    const bool is_shore = lowest.key < key, has_parent = is_shore && __popc(lowest.directions) == 1;
    flood.steps[voxel] = is_shore ? SHORE : UNKNOWN;
    flood.links[voxel] = has_parent ? lattice.neighbour(voxel, lowest_bit(lowest.directions)) : UNKNOWN;
    return is_shore && !has_parent;
  });
  const u32 place = reserve(queued, is_tied);
  if (is_tied) flood.queue[place] = voxel;
}

// Makes the links a forest rooted at the markers, whose labels move to `flood.steps`.
KERNEL root_at_markers(Flood flood, u32 count) {
  ITEM_OF_THREAD(voxel, count);
  if (flood.steps[voxel] != MARKER) return;
  flood.steps[voxel] = flood.links[voxel];
  flood.links[voxel] = voxel;
}
