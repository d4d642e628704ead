// Each group's lowest pass, and the lowest-numbered group across it. A voxel's group is
// `groups[regions[voxel]]`; region 0 is the background.
#include "watershed/relief.cuh"

// Calls `visit(height, other_group)` for the passes from this voxel, unless it lies above the lowest
// known for its group, as most voxels do. A stale height only costs time.
template <typename Visit>
__device__ void for_each_pass(Lattice lattice, Relief relief, const u32* regions, const u32* groups,
                              const u64* heights, u32 voxel, Visit visit) {
  const u32 region = regions[voxel], group = groups[region];
  if (region == 0) return;
  relief.visit([&](auto* keys) {
    const auto key = keys[voxel];
    if (key > __ldcg(&heights[group])) return;
    const auto group_at = [&](i64 neighbour) { return groups[regions[neighbour]]; };
    u32 foreign = lattice.select(voxel, lattice.directions(voxel), from(regions), [&](u32 other) { return other != region && other != 0; });
    if (foreign) foreign = lattice.select(voxel, foreign, group_at, [&](u32 other) { return other != group; });
    for (; foreign; foreign &= foreign - 1) {
      const i64 neighbour = lattice.neighbour(voxel, lowest_bit(foreign));
      visit(u64(max(key, keys[neighbour])), group_at(neighbour));
    }
  });
}

// `heights` starts as all ones.
STENCIL_KERNEL find_pass_heights(Lattice lattice, Relief relief, const u32* regions, const u32* groups, u64* heights) {
  ITEM_OF_THREAD(voxel, lattice.count());
  u64 lowest = BACKGROUND<u64>;
  for_each_pass(lattice, relief, regions, groups, heights, voxel, [&](u64 height, u32) { lowest = min(lowest, height); });
  u64* const height = &heights[groups[regions[voxel]]];
  if (!is_background(lowest) && lowest < __ldcg(height)) atomicMin(height, lowest);
}

// `across` starts as all ones. With this tie-break, two groups that choose each other are the only cycle.
STENCIL_KERNEL find_groups_across(Lattice lattice, Relief relief, const u32* regions, const u32* groups, const u64* heights,
                          u32* across) {
  ITEM_OF_THREAD(voxel, lattice.count());
  const u32 group = groups[regions[voxel]];
  // A group with no pass would search all its voxels again.
  if (is_background(heights[group])) return;
  for_each_pass(lattice, relief, regions, groups, heights, voxel, [&](u64 height, u32 other) {
    if (height == heights[group] && other < __ldcg(&across[group])) atomicMin(&across[group], other);
  });
}
