// A warp sums a table's moments along the sides of an outline.
#pragma once
#include "evolve/table.cuh"

// Three lanes, a slot, share a crossing, with a part of its cells each.
constexpr u32 WARP_SLOTS = WARP_LANES / CELL_PARTS;

// A lane's share of the sums along some sides, which several warps may share.
struct PartialSums {
  // This lane's slot among those of all the warps, and their number.
  u32 slot, slots;
  i64 moments[PART_MOMENTS] = {};

  __device__ PartialSums(u32 warp, u32 warps)
      : slot(warp * WARP_SLOTS + lane_index() / CELL_PARTS), slots(warps * WARP_SLOTS) {}

  // By Green's theorem, the sums along all of an outline's sides add up to the moments inside it.
  __device__ void sum_along(const Table& table, Side side) {
    if (has_slot()) sum_crossings(table, side, slot, slots);
  }

  // A round outline's sides are short, so a slot takes whole ones.
  __device__ void sum_around(const Table& table, const Outline& outline) {
    if (rim_count(outline) < ROUND_SIDES) {
      for (u32 side = 0; side < rim_count(outline); ++side) sum_along(table, rim_side(outline, side));
    } else if (has_slot()) {
      for (u32 side = slot; side < ROUND_SIDES; side += slots)
        sum_crossings(table, rim_side(outline, side), 0, 1);
    }
  }

  // Adds up the warp's shares.
  __device__ void store(Sums& sums) {
    for (u32 moment = 0; moment < PART_MOMENTS; ++moment) {
      i64 sum = moments[moment];
      for (u32 distance = 8 * CELL_PARTS; distance >= CELL_PARTS; distance /= 2) {
        const i64 other = __shfl_down_sync(ALL_LANES, sum, distance);
        if (lane_index() + distance < WARP_LANES) sum += other;
      }
      if (lane_index() < CELL_PARTS) sums.moments[lane_index() * PART_MOMENTS + moment] = sum;
    }
  }

 private:
  __device__ static bool has_slot() { return lane_index() < WARP_SLOTS * CELL_PARTS; }

  // Takes one in `every` of a side's crossings, after `skipped`.
  __device__ void sum_crossings(const Table& table, Side side, i32 skipped, i32 every) {
    const Edge edge(side);
    const Rect window = table.window;
    const i32 first = max(edge.top, window.top * GRID), last = min(edge.bottom, window.bottom * GRID);
    const u32 part = lane_index() % CELL_PARTS;
    if (first >= last) return;
#pragma unroll 4
    for (i32 cut = edge.cut_of(first) + skipped * edge.scanlines; cut < last; cut += every * edge.scanlines) {
      const Crossing crossing = edge.crossing(cut);
      const i32 x = clamp(crossing.x, window.left * SUBPIXELS, window.right * SUBPIXELS);
      const i32 column = min(i32(u32(x) / SUBPIXELS), window.right - 1);
      const i32 right_weight = crossing.weight * (x - column * SUBPIXELS);
      const Cell* cells = table.at(crossing.row, column);
      add(__ldg(&cells[0].parts[part]), crossing.weight * SUBPIXELS - right_weight);
      add(__ldg(&cells[1].parts[part]), right_weight);
    }
  }

  __device__ void add(int4 part, i32 weight) {
    moments[0] += i64(weight) * part.x, moments[1] += i64(weight) * part.y,
        moments[2] += i64(weight) * part.z;
  }
};
