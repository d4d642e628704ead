// Counter-based random numbers (SplitMix64), as in random.rs.
#pragma once
#include "common/grid.cuh"

struct Random {
  u64 state;

  // An independent stream for each index.
  __device__ Random fork(u32 index) const { return {mix(state ^ mix(u64(index) + 1))}; }

  // Uniform in 0..count.
  __device__ u32 below(u32 count) { return __umulhi(bits(), count); }

  // Both coordinates uniform in -reach..=reach.
  __device__ int2 offset(i32 reach) {
    const u32 count = 2 * reach + 1;
    return {i32(below(count)) - reach, i32(below(count)) - reach};
  }

  // Close to -log2 of a uniform number. A float's bits are a logarithm that all devices share.
  __device__ float exponential() {
    const float uniform = float((bits() >> 8) + 1);
    return float(__float_as_uint(16777216.0f) - __float_as_uint(uniform)) / 8388608.0f;
  }

 private:
  static constexpr u64 GOLDEN_GAMMA = 0x9e3779b97f4a7c15;

  __device__ static u64 mix(u64 bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  __device__ u32 bits() { return mix(state += GOLDEN_GAMMA) >> 32; }
};
