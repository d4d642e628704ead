// Steepest descent on (key, index), which has no plateaus, then Borůvka's rounds on the basins.
#include "common/ranked_set.cuh"
#include "watershed/basins.cuh"
#include "watershed/sweep.cuh"

// Points each voxel at its lowest neighbour if that is lower. The others are the floors, whose set starts
// empty.
KERNEL_WITH_BLOCKS(4) descend(Lattice lattice, Relief relief, u32* parents, RankedSet floors) {
  const Column column(lattice);
  relief.visit([&](auto* keys) {
    sweep(lattice, column, keys, [&](u32 row, auto key, auto lowest) {
      if (!column.is_inside) return;
      const u32 voxel = column.voxel(row);
      const bool descends =
          !is_background(key) && (lowest.key < key || (lowest.key == key && lowest.directions & EARLIER));
      parents[voxel] = descends ? lattice.neighbour(voxel, lowest_bit(lowest.directions)) : voxel;
      if (!descends && !is_background(key)) floors.insert(voxel);
    });
  });
}

// Replaces each voxel's root by its basin's number.
KERNEL number_basins(Relief relief, RankedSet floors, u32 count, u32* basins, u64* floor_keys) {
  for_each_item(count, from(basins), [&](u32 voxel, u32 root) {
    const u32 basin = basins[voxel] = floors.contains(root) ? floors.rank(root) + 1 : 0;
    if (root == voxel && basin)
      floor_keys[basin] = relief.visit([&](auto* keys) { return u64(keys[voxel]); });
  });
}

// Each group follows its lowest pass; of two that choose each other, the first stays.
KERNEL follow_passes(const u32* across, u32 count, u32* groups, u32* followed) {
  ITEM_OF_THREAD(group, count);
  const u32 other = across[group];
  if (other == NO_GROUP || (across[other] == group && group < other)) return;
  groups[group] = other;
  atomicAdd(followed, 1);
}

// Hangs each group that has followed a pass on the root it came to. Passes only fall on the way there.
KERNEL grow_forest(const u32* groups, const u64* heights, Forest forest) {
  ITEM_OF_THREAD(basin, forest.count);
  if (is_background(heights[basin]) || groups[basin] == basin) return;
  forest.parents[basin] = groups[basin];
  forest.passes[basin] = heights[basin];
}
