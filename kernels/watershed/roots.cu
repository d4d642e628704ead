// Points every node of a forest at its root, which is its own parent.
#include "regions/lattice.cuh"

// A launch divides the length of every path by at least this.
constexpr u32 STEPS = 64;

KERNEL count_up(u32* numbers, u32 count) {
  ITEM_OF_THREAD(number, count);
  numbers[number] = number;
}

// `CLIMBING_NODES` in gpu/roots.rs. A thread climbs from this many nodes at once, since each step waits for a
// load.
constexpr u32 NODES = 4;

// Reads race with other threads' writes by design: the old and the new parent are both ancestors. Unless
// `labels` is null, a node that gets there also takes its root's.
KERNEL climb_toward_roots(u32* parents, u32 count, u32* labels, u32* unfinished) {
  u32 nodes[NODES], ancestors[NODES];
  for (u32 i = 0; i < NODES; ++i) {
    nodes[i] = min((blockIdx.x * NODES + i) * BLOCK_THREADS + threadIdx.x, count - 1);
    ancestors[i] = parents[nodes[i]];
  }
  bool has_moved = true;
  for (u32 step = 0; step < STEPS && has_moved; ++step) {
    has_moved = false;
    for (u32& ancestor : ancestors) {
      const u32 next = parents[ancestor];
      has_moved |= next != ancestor;
      ancestor = next;
    }
  }
  if (has_moved) *unfinished = 1;
  for (u32 i = 0; i < NODES; ++i) {
    parents[nodes[i]] = ancestors[i];
    if (labels && !has_moved) labels[nodes[i]] = labels[ancestors[i]];
  }
}

// Replaces each index by the table's entry.
KERNEL look_up(u32* indices, u32 count, const u32* table) {
  for_each_item(
      count, [&](u32 place) { return table[indices[place]]; },
      [&](u32 place, u32 entry) { indices[place] = entry; });
}
