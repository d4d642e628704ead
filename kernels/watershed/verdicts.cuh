// The outcomes of long comparisons between chains of parents. Without them, two chains that run side by
// side down a slope would be followed to its foot from every voxel between them.
#pragma once

#include "common/pairs.cuh"

// When the flood reaches one voxel, beside another.
enum class Order { NOT_LATER, LATER, UNDECIDED, MUST_WAIT };

// `VerdictsRef` in gpu/kernels.rs. Threads race on it by design: whatever a slot holds is true.
struct Verdicts {
  // Pairs of voxels, the earlier in the high half. They start as zeros, which is no pair.
  volatile u64* pairs;
  u64 slots;

  __device__ Order recall(u32 a, u32 b) const {
    const u64 known = slot(a, b);
    return known == pair(a, b) ? Order::NOT_LATER : known == pair(b, a) ? Order::LATER : Order::UNDECIDED;
  }

  __device__ void remember(u32 a, u32 b, Order order) const {
    slot(a, b) = order == Order::LATER ? pair(b, a) : pair(a, b);
  }

 private:
  __device__ static u64 pair(u32 earlier, u32 later) { return u64(earlier) << 32 | later; }

  __device__ volatile u64& slot(u32 a, u32 b) const {
    return pairs[__umulhi(scrambled(pair_of(a, b)), slots)];
  }
};
