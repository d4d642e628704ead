// Lines of 0 between the regions. A region that they would erase keeps its anchor, whose neighbours
// give way.
#include "watershed/relief.cuh"

// An anchor's voxel is its low half.
constexpr u64 NO_ANCHOR = ~0ull;
// The size of a region once there is room for its anchor.
constexpr u32 ONLY_ANCHOR = ~0u;

// `anchors` starts as all ones. A stale read of one only costs time.
KERNEL_WITH_BLOCKS(4) find_anchors(Lattice lattice, Relief levels, const u32* markers, u64* anchors) {
  ITEM_OF_THREAD(voxel, lattice.count());
  const u32 marker = markers[voxel];
  if (!marker || voxel >= __ldcg(&anchors[marker])) return;
  if (levels.visit([&](auto* keys) { return is_background(keys[voxel]); })) return;
  const bool touches_another = lattice.select(voxel, lattice.directions(voxel), from(markers),
                                              [&](u32 other) { return other && other != marker; });
  atomicMin(&anchors[marker], u64(touches_another) << 32 | voxel);
}

KERNEL_WITH_BLOCKS(4) draw_lines(Lattice lattice, const u32* labels, u32* parted) {
  ITEM_OF_THREAD(voxel, lattice.count());
  u32 highest = 0;
  lattice.gather(voxel, lattice.directions(voxel), from(labels),
                 [&](u32 label, u32) { highest = max(highest, label); });
  parted[voxel] = highest > labels[voxel] ? 0 : labels[voxel];
}

// Makes room for the anchor of each region that has no voxel left. That may take another's last, which
// this launch or the next one sees.
KERNEL clear_around_anchors(Lattice lattice, const u32* labels, const u64* anchors, u32 count, u32* sizes,
                            u32* parted, u32* any_erased) {
  ITEM_OF_THREAD(label, count);
  const u32 voxel = anchors[label];
  // A region that was merged or dropped no longer has its anchor.
  if (__ldcg(&sizes[label]) || anchors[label] == NO_ANCHOR || labels[voxel] != label) return;
  sizes[label] = ONLY_ANCHOR;
  *any_erased = 1;
  for (u32 rest = lattice.directions(voxel); rest; rest &= rest - 1) {
    const u32 other = atomicExch(&parted[lattice.neighbour(voxel, lowest_bit(rest))], 0);
    if (other) atomicSub(&sizes[other], 1);
  }
}

KERNEL restore_anchors(const u64* anchors, const u32* sizes, u32 count, u32* parted) {
  ITEM_OF_THREAD(label, count);
  if (sizes[label] == ONLY_ANCHOR) parted[u32(anchors[label])] = label;
}
