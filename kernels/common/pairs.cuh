// A hash table with an entry for each pair of regions that touch. The pair 0 marks a vacant one.
#pragma once

#include "common/grid.cuh"

__device__ inline u64 pair_of(u32 a, u32 b) { return u64(min(a, b)) << 32 | max(a, b); }

__device__ inline u32 scrambled(u64 key) { return key * 0x9e3779b97f4a7c15 >> 32; }

// The pair's entry, which may be new. If there is no room for it, raises `is_full` and returns null.
template <typename Entry>
__device__ Entry* entry_of(u64 pair, Entry* table, u32 slots, u32* is_full) {
  // Only a long search looks at the flag, or all threads would queue for it.
  constexpr u32 FEW_PROBES = 8, MOST_PROBES = 128;
  u32 slot = __umulhi(scrambled(pair), slots);
  for (u32 probe = 0;; ++probe, slot = slot + 1 < slots ? slot + 1 : 0) {
    u64 owner = __ldcg(&table[slot].pair);
    if (owner == 0) owner = atomicCAS(&table[slot].pair, 0ull, pair);
    if (owner == 0 || owner == pair) return &table[slot];
    if (probe == MOST_PROBES) *is_full = 1;
    if (probe == MOST_PROBES || (probe >= FEW_PROBES && __ldcg(is_full))) return nullptr;
  }
}
