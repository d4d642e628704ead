// The sites around one leaf, as in cpu/nearby.rs. Its cells share them in place of a search of their own. A
// position is a byte along each axis, so that a distance takes two instructions.
#pragma once

#include "lloyd/sites.cuh"

// `Nearby` in gpu/kernels.rs.
struct alignas(16) Nearby {
  static constexpr u32 CAPACITY = 1024;
  // A lane takes four at a time.
  static constexpr u32 TURN = 4 * WARP_LANES;
  // It fills the places that are left: along a fourth axis, and farther than any reach.
  static constexpr u32 FAR_AWAY = 255u << 24;

  // What turns a position into bytes.
  struct Scale {
    Vec corner;
    double per_unit;

    __device__ u32 rounded(Vec position) const {
      const Vec steps = (position - corner) * per_unit;
      return __double2uint_rz(steps.x) | __double2uint_rz(steps.y) << 8 | __double2uint_rz(steps.z) << 16;
    }

    // Sites within this distance of each other have a squared distance in bytes that is under the result.
    __device__ u32 rounded_up(double distance) const {
      // A cube's diagonal, and a little more.
      const double steps = distance * per_unit + 1.74;
      return __double2uint_ru(steps * steps);
    }
  } scale;
  // Every site within this distance of one of the leaf's is listed. It is 0 if they are too many.
  double reach;
  u32 count;
  // Whether a mesh or a surface encloses all within half the reach.
  u32 is_inside;
  u32 positions[CAPACITY], ranks[CAPACITY];

  // Lists the places of the sites whose squared distance from `centre`, in bytes, is from `start` up to
  // `end`, and returns their number. If that is more than `room`, it lists none.
  __device__ u32 list_shell(u32 centre, u32 start, u32 end, u16* places, u32 room) const {
    u32 found = 0;
#pragma unroll
    for (u32 turn = 0; turn < CAPACITY / TURN; ++turn) {
      if (turn == CAPACITY / TURN * 3 / 4 && count <= turn * TURN) break;
      const uint4 four = __ldg(reinterpret_cast<const uint4*>(positions) + turn * WARP_LANES + lane_index());
      u32 bit = 1u << 4 * turn;
      for (const u32 position : {four.x, four.y, four.z, four.w}) {
        const u32 step = __vabsdiffu4(position, centre);
        if (__dp4a(step, step, 0 - start) < end - start) found |= bit;
        bit <<= 1;
      }
    }
    auto [next, total] = warp_prefix_sum(__popc(found));
    total = __shfl_sync(ALL_LANES, total, 0);
    if (total > room) return total;
    for (; found; found &= found - 1)
      places[next++] = lowest_bit(found) / 4 * TURN + 4 * lane_index() + lowest_bit(found) % 4;
    __syncwarp();
    return total;
  }
};
static_assert(sizeof(Nearby) == 4 * (12 + 2 * 1024));
