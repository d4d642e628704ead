// What the lanes of a warp do together. Every lane calls these.
//
// Where the compiler can tell that all lanes branch alike, it keeps their shared values in uniform
// registers and does not check for divergence before each vote. The code in this folder lets it tell.
#pragma once

#include "common/reduce.cuh"
#include "lloyd/geometry.cuh"

// A block is one warp, so a slow cell holds no other's memory, and the compiler knows that all lanes
// have the same task. That many blocks should fit on a multiprocessor.
#define WARP_KERNEL(blocks) extern "C" __global__ __launch_bounds__(WARP_LANES, blocks) void

// Calls `visit(item)` in every lane until each item under `count`, which is not 0, has had one. The last
// turn's items can pass it.
template <typename Visit>
__device__ void in_turns(u32 count, Visit visit) {
  u32 first = 0;
#pragma unroll 1
  do visit(first + lane_index());
  while ((first += WARP_LANES) < count);
}

__device__ inline Vec warp_sum(Vec value) {
  return {warp_sum(value.x), warp_sum(value.y), warp_sum(value.z)};
}

// A little more than the largest of values that are 0 or more; it takes 32 bits of each.
__device__ inline double warp_upper_bound(double value) {
  return __hiloint2double(warp_max(__double2hiint(value)) + 1, 0);
}

__device__ inline Bounds warp_union(Bounds bounds) {
  const auto least = [](double value) {
    return warp_reduce(value, [](double a, double b) { return a < b ? a : b; });
  };
  const auto &low = bounds.low, &high = bounds.high;
  return {{least(low.x), least(low.y), least(low.z)}, {-least(-high.x), -least(-high.y), -least(-high.z)}};
}

__device__ inline double from_lane(double value, u32 lane) { return __shfl_sync(ALL_LANES, value, lane); }

__device__ inline Vec from_lane(Vec value, u32 lane) {
  return {from_lane(value.x, lane), from_lane(value.y, lane), from_lane(value.z, lane)};
}

// Numbers the lanes for which `wanted` holds, from `count`, and adds them to it.
__device__ inline u32 take_number(bool wanted, u32& count) {
  const u32 lanes = __ballot_sync(ALL_LANES, wanted),
            number = count + __popc(lanes & bits_below(lane_index()));
  count += __popc(lanes);
  return number;
}

// Lanes that are taken by rising distance, of which each keeps a lower bound.
struct NearestFirst {
  static constexpr u32 TAKEN = ~0u;
  u32 key = TAKEN;

  NearestFirst() = default;

  __device__ NearestFirst(bool wanted, double distance)
      : key(wanted ? (__double2hiint(distance) & ~31u) | lane_index() : TAKEN) {}

  // How many lanes would be taken before this one.
  __device__ u32 own_place() const {
    // In 31 bits, a difference's sign compares in fewer instructions.
    const u32 own = key & ~0u >> 1;
    u32 place = 0;
#pragma unroll
    for (u32 lane = 0; lane < WARP_LANES; ++lane) place += (__shfl_sync(ALL_LANES, own, lane) - own) >> 31;
    return place;
  }

  // False when no lane is left within reach.
  __device__ bool take(double reach, u32& lane) {
    const u32 least = warp_min(key);
    lane = least % WARP_LANES;
    if (key == least) key = TAKEN;
    return least - lane <= u32(__double2hiint(reach));
  }
};
