// Each group's lowest pass, and the lowest-numbered group across it. A voxel's group is
// `groups[regions[voxel]]`; region 0 is the background.
#include "common/ranked_set.cuh"
#include "watershed/relief.cuh"

// Calls `visit(height, other_group)` for the passes from a voxel.
template <typename Key, typename Visit>
__device__ void for_each_pass(Lattice lattice, const Key* keys, const u32* regions, const u32* groups,
                              u32 voxel, Visit visit) {
  const u32 region = regions[voxel], group = groups[region];
  const auto is_foreign = [&](i64 neighbour) {
    const u32 other = regions[neighbour];
    return other != region && other != 0 && groups[other] != group;
  };
  u32 foreign = lattice.select(voxel, lattice.directions(voxel), is_foreign, [](bool is) { return is; });
  for (; foreign; foreign &= foreign - 1) {
    const i64 neighbour = lattice.neighbour(voxel, lowest_bit(foreign));
    visit(u64(max(keys[voxel], keys[neighbour])), groups[regions[neighbour]]);
  }
}

// `heights` starts as all ones. Most voxels lie above the lowest pass known so far and look no further;
// the few that might have their group's lowest are recorded. A stale height only costs time.
KERNEL_WITH_BLOCKS(6)
find_pass_heights(Lattice lattice, Relief relief, const u32* regions, const u32* groups, u64* heights,
                  RankedSet contenders) {
  if (warp_is_past(lattice.count())) return;
  const u32 voxel = thread_index();
  contenders.record(voxel, thread_index() < lattice.count() && relief.visit([&](auto* keys) {
    u64* const height = &heights[groups[regions[voxel]]];
    const u64 known = __ldcg(height);
    if (regions[voxel] == 0 || keys[voxel] > known) return false;
    u64 lowest = BACKGROUND<u64>;
    for_each_pass(lattice, keys, regions, groups, voxel, [&](u64 pass, u32) { lowest = min(lowest, pass); });
    if (lowest < known) atomicMin(height, lowest);
    return lowest <= known && !is_background(lowest);
  }));
}

// `across` starts as all ones. With this tie-break, two groups that choose each other are the only cycle.
KERNEL_WITH_BLOCKS(6)
find_groups_across(Lattice lattice, Relief relief, const u32* regions, const u32* groups, const u64* heights,
                   RankedSet contenders, u32* across) {
  ITEM_OF_THREAD(voxel, lattice.count());
  if (!contenders.contains(voxel)) return;
  const u32 group = groups[regions[voxel]];
  relief.visit([&](auto* keys) {
    if (keys[voxel] > heights[group]) return;
    for_each_pass(lattice, keys, regions, groups, voxel, [&](u64 pass, u32 other) {
      if (pass == heights[group] && other < __ldcg(&across[group])) atomicMin(&across[group], other);
    });
  });
}
