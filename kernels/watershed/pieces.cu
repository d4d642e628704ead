// Joins the members of a set into pieces. Runs along x start joined, and most links follow from those.
#include "watershed/pieces.cuh"

// The parent of a member is the first member of its run in this word of the set.
KERNEL start_pieces(Lattice lattice, Pieces pieces) {
  ITEM_OF_THREAD(voxel, lattice.count());
  if (voxel == 0) pieces.parents[OUTSIDE] = OUTSIDE;
  if (!pieces.members.contains(voxel)) return;
  const u32 bit = voxel % 32, gaps = ~pieces.members.words[voxel / 32] & bits_below(bit);
  const u32 members_to_the_left = min(bit - (32 - __clz(gaps)), voxel % lattice.width);
  pieces.parents[pieces.node(voxel)] = pieces.node(voxel) - members_to_the_left;
}

KERNEL_WITH_BLOCKS(4) join_pieces(Lattice lattice, Pieces pieces) {
  ITEM_OF_THREAD(voxel, lattice.count());
  if (!pieces.members.contains(voxel)) return;
  const u32 directions = lattice.directions(voxel) & EARLIER;
  const bool continues_run = directions & LEFT && pieces.members.contains(voxel - 1);
  const auto members_among = [&](u32 some, int shift) {
    return lattice.select(
        voxel, some, [&](i64 neighbour) { return pieces.members.contains(neighbour + shift); },
        [](bool is) { return is; });
  };

  u32 links = members_among(directions & ~LEFT, 0);
  if (continues_run) {
    // The voxel to the left makes the same link, if that neighbour has a member to its left too.
    links &= ~members_among(voxel % lattice.width > 1 ? links : links & ~TOWARD_LOW_X, -1);
    if (voxel % 32 == 0) links |= LEFT;
  }
  for (; links; links &= links - 1) {
    unite(pieces.parents, pieces.node(voxel), pieces.node(lattice.neighbour(voxel, lowest_bit(links))));
  }
}

// Points each node at its root, and records the roots: the outside, and one for each sealed piece.
KERNEL find_sealed(u32* parents, u64 nodes, RankedSet roots) {
  if (warp_is_past(nodes)) return;
  const u64 node = thread_index();
  roots.record(node, node < nodes && flatten(parents, node) == node);
}
