// A voxel with no lower neighbour is flat. A regional minimum is a piece of flat voxels that does not
// leak into an equal voxel which has one.
#include "watershed/pieces.cuh"
#include "watershed/relief.cuh"

KERNEL_WITH_BLOCKS(4) record_flats(Lattice lattice, Relief relief, RankedSet flats) {
  if (warp_is_past(lattice.count())) return;
  const u32 voxel = thread_index();
  flats.record(voxel, thread_index() < lattice.count() && relief.visit([&](auto* keys) {
    const auto key = keys[voxel];
    return !is_background(key) && lowest_neighbours(lattice, keys, voxel).key >= key;
  }));
}

KERNEL_WITH_BLOCKS(4) leak_over_edges(Lattice lattice, Relief relief, Pieces flats) {
  ITEM_OF_THREAD(voxel, lattice.count());
  if (!flats.members.contains(voxel)) return;
  const u32 equals = relief.visit([&](auto* keys) { return equal_neighbours(lattice, keys, voxel); });
  const auto is_flat = [&](i64 neighbour) { return flats.members.contains(neighbour); };
  if (lattice.select(voxel, equals, is_flat, [](bool flat) { return !flat; })) flats.leak(voxel);
}

// The outside is the first root, so the minima count from 1.
KERNEL number_minima(Pieces flats, RankedSet roots, u32 count, u32* markers) {
  ITEM_OF_THREAD(voxel, count);
  const u32 root = flats.sealed_root(voxel);
  markers[voxel] = root == OUTSIDE ? 0 : roots.rank(root);
}
