// A set of indices that tells how many members lie before any index: it numbers roots in order.
#pragma once

#include "common/grid.cuh"

// `RankedSetRef` in the cuda crate.
struct RankedSet {
  u32* words;
  // The members in each word while the set is written; in all earlier words once it is ranked.
  u32* counts;

  // Records 32 consecutive indices, one a lane. The whole warp calls it, and the first lane's
  // index is a multiple of 32 inside the set's range.
  __device__ void record(u64 index, bool is_member) const {
    const u32 word = __ballot_sync(ALL_LANES, is_member);
    if (lane_index() != 0) return;
    words[index / 32] = word;
    counts[index / 32] = __popc(word);
  }

  // For a set that starts empty, in place of `record`. A stale read only costs time.
  __device__ void insert(u32 index) const {
    const u32 bit = 1u << index % 32;
    if (!(__ldcg(&words[index / 32]) & bit)) atomicOr(&words[index / 32], bit);
  }

  __device__ bool contains(u32 index) const { return words[index / 32] >> index % 32 & 1; }

  __device__ u32 rank(u32 index) const {
    return counts[index / 32] + __popc(words[index / 32] & bits_below(index % 32));
  }
};

// Whether no lane of this thread's warp has an index under `count`.
__device__ inline bool warp_is_past(u64 count) { return thread_index() - lane_index() >= count; }
