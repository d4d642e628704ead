// A union-find that any number of threads may use at once, in shared or global memory.
//
// A parent is never larger than its child, so each set's root ends as its smallest member, whichever
// thread comes first. Reads race with atomicMin by design: a stale parent is still in the set.
#pragma once

#include "common/grid.cuh"

__device__ inline u32 find_root(const volatile u32* parents, u32 node) {
  for (u32 parent; (parent = parents[node]) != node;) node = parent;
  return node;
}

// As find_root, and points each node on the way at its grandparent so that later searches are short.
__device__ inline u32 find_and_shorten(u32* parents, u32 node) {
  const volatile u32* current = parents;
  u32 parent = current[node];
  for (u32 grandparent; (grandparent = current[parent]) != parent; node = parent, parent = grandparent)
    atomicMin(&parents[node], grandparent);
  return parent;
}

// Points a node at its root, and returns that. No thread may unite meanwhile. Each step is stored, so
// threads that flatten one chain together double their strides. A race there is harmless, since the
// old parent and the new are both ancestors.
__device__ inline u32 flatten(volatile u32* parents, u32 node) {
  u32 parent = parents[node];
  for (u32 grandparent; (grandparent = parents[parent]) != parent;) parents[node] = parent = grandparent;
  return parent;
}

// As flatten, in global memory. A short chain is read from the multiprocessor's own cache, or all threads
// would queue for the root of a giant set.
__device__ inline u32 flatten_through_cache(u32* parents, u32 node) {
  constexpr u32 SHORT_CHAIN = 16;
  u32 ancestor = parents[node];
  for (u32 step = 0; step < SHORT_CHAIN; ++step) {
    const u32 next = __ldca(&parents[ancestor]);
    if (next == ancestor) return parents[node] = ancestor;
    ancestor = next;
  }
  parents[node] = ancestor;
  return flatten(parents, node);
}

__device__ inline void unite(u32* parents, u32 a, u32 b) {
  a = find_and_shorten(parents, a);
  b = find_and_shorten(parents, b);
  while (a != b) {
    const u32 low = min(a, b), high = max(a, b);
    const u32 replaced = atomicMin(&parents[high], low);
    if (replaced == high) return;
    // Another thread gave `high` a parent first, and that one must join too.
    a = find_root(parents, low);
    b = find_root(parents, replaced);
  }
}

// As unite, in global memory, for nodes that are mostly joined already. It looks in the multiprocessor's own
// cache first, or all threads would queue for the root of a giant set.
__device__ inline void unite_if_apart(u32* parents, u32 a, u32 b) {
  const auto cached_root = [parents](u32 node) {
    u32 parent = __ldca(&parents[node]);
    for (u32 grandparent; (grandparent = __ldca(&parents[parent])) != parent;
         node = parent, parent = grandparent)
      atomicMin(&parents[node], grandparent);
    return parent;
  };
  a = __ldca(&parents[a]), b = __ldca(&parents[b]);
  if (a != b) a = cached_root(a), b = cached_root(b);
  if (a != b) unite(parents, a, b);
}
