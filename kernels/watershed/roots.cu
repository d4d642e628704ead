// Points every node of a forest at its root, which is its own parent.
#include "regions/lattice.cuh"

// A launch divides the length of every path by at least this.
constexpr u32 STEPS = 64;

KERNEL count_up(u32* numbers, u32 count) {
  ITEM_OF_THREAD(number, count);
  numbers[number] = number;
}

// Reads race with other threads' writes by design: the old and the new parent are both ancestors.
KERNEL climb_toward_roots(u32* parents, u32 count, u32* unfinished) {
  ITEM_OF_THREAD(node, count);
  const u32 parent = parents[node];
  u32 ancestor = parent, steps = 0;
  for (u32 next; steps < STEPS && (next = parents[ancestor]) != ancestor; ++steps) ancestor = next;
  if (ancestor != parent) parents[node] = ancestor;
  if (steps == STEPS) *unfinished = 1;
}

// Replaces each index by the table's entry.
KERNEL look_up(u32* indices, u32 count, const u32* table) {
  ITEM_OF_THREAD(place, count);
  indices[place] = table[indices[place]];
}
