// Water stands at a source's level in some basins and spills over the passes. A basin's level is the
// lowest at which any reaches it.
#include <float.h>

#include "regions/values.cuh"
#include "watershed/basins.cuh"
#include "watershed/relief.cuh"

// `levels` starts as all ones.
KERNEL pour_at_markers(Relief relief, const u32* markers, const u32* basins, u32 count, u64* levels) {
  for_each_item(count, from(markers), [&](u32 voxel, u32 marker) {
    if (!marker || !basins[voxel]) return;
    const u64 key = relief.visit([&](auto* keys) { return u64(keys[voxel]); });
    if (key < __ldcg(&levels[basins[voxel]])) atomicMin(&levels[basins[voxel]], key);
  });
}

// `Encoding::raised` in keys.rs.
__device__ u64 raised(u64 key, double depth, Encoding encoding) {
  if (encoding.kind == Encoding::SINGLE) return ordered_float(float_of_ordered(key) + fminf(depth, FLT_MAX));
  if (encoding.kind == Encoding::DOUBLE) return ordered_double(double_of_ordered(key) + depth);
  return key + min(u64(depth), encoding.highest - key);
}

KERNEL pour_above_floors(Forest forest, Encoding encoding, double depth, u64* levels) {
  ITEM_OF_THREAD(basin, forest.count);
  if (basin) levels[basin] = raised(forest.floors[basin], depth, encoding);
}

// A level read while another thread lowers it is still one that some source reaches.
KERNEL spill_to_ancestors(Forest forest, u64* levels) {
  ITEM_OF_THREAD(basin, forest.count);
  u64 level = __ldcg(&levels[basin]);
  for (u32 node = basin; forest.parents[node] != node; node = forest.parents[node]) {
    level = max(level, forest.passes[node]);
    // Whoever set that level carries it further.
    u64* const above = &levels[forest.parents[node]];
    if (__ldcg(above) <= level || atomicMin(above, level) <= level) return;
  }
}

KERNEL spill_from_ancestors(Forest forest, const u64* partial_levels, u64* levels) {
  ITEM_OF_THREAD(basin, forest.count);
  u64 level = partial_levels[basin], pass = 0;
  for (u32 node = basin; forest.parents[node] != node; node = forest.parents[node]) {
    pass = max(pass, forest.passes[node]);
    level = min(level, max(pass, partial_levels[forest.parents[node]]));
  }
  levels[basin] = level;
}

// A basin that no water reaches has a level of all ones, and so becomes background.
KERNEL raise_to_levels(Relief relief, const u32* basins, const u64* levels, u32 count, Relief raised) {
  relief.visit([&](auto* keys) {
    for_each_item(
        count, [&](u32 voxel) { return max(u64(keys[voxel]), levels[basins[voxel]]); },
        [&](u32 voxel, u64 level) { static_cast<decltype(keys)>(raised.keys)[voxel] = level; });
  });
}
