// Steepest descent on (key, index), which has no plateaus, then Borůvka's rounds on the basins.
#include "common/ranked_set.cuh"
#include "watershed/basins.cuh"
#include "watershed/relief.cuh"

// Points each voxel at its lowest neighbour if that is lower, and records the floors, which have none.
KERNEL_WITH_BLOCKS(4) descend(Lattice lattice, Relief relief, u32* parents, RankedSet floors) {
  if (warp_is_past(lattice.count())) return;
  const u32 voxel = thread_index();
  floors.record(voxel, thread_index() < lattice.count() && relief.visit([&](auto* keys) {
    const auto key = keys[voxel];
    const auto lowest = lowest_neighbours(lattice, keys, voxel);
    const bool descends =
        !is_background(key) && (lowest.key < key || (lowest.key == key && lowest.directions & EARLIER));
    parents[voxel] = descends ? lattice.neighbour(voxel, lowest_bit(lowest.directions)) : voxel;
    return !descends && !is_background(key);
  }));
}

// Replaces each voxel's root by its basin's number.
KERNEL number_basins(Relief relief, RankedSet floors, u32 count, u32* basins, u64* floor_keys) {
  ITEM_OF_THREAD(voxel, count);
  const u32 root = basins[voxel], basin = floors.contains(root) ? floors.rank(root) + 1 : 0;
  basins[voxel] = basin;
  if (root == voxel && basin) floor_keys[basin] = relief.visit([&](auto* keys) { return u64(keys[voxel]); });
}

// Each group follows its lowest pass; of two that choose each other, the first stays.
KERNEL follow_passes(const u32* across, u32 count, u32* groups, u32* any_followed) {
  ITEM_OF_THREAD(group, count);
  const u32 other = across[group];
  if (other == NO_GROUP || (across[other] == group && group < other)) return;
  groups[group] = other;
  *any_followed = 1;
}

// Hangs each group that has followed a pass on the root it came to. Passes only fall on the way there.
KERNEL grow_forest(const u32* groups, const u64* heights, Forest forest) {
  ITEM_OF_THREAD(basin, forest.count);
  if (is_background(heights[basin]) || groups[basin] == basin) return;
  forest.parents[basin] = groups[basin];
  forest.passes[basin] = heights[basin];
}
