// How one shape covers one row of pixels.
#pragma once
#include <climits>

#include "evolve/round.cuh"

// How much of the pixel in this column lies left of a crossing.
__device__ inline i32 left_of(i32 x, i32 column) { return clamp(x - column * SUBPIXELS, 0, SUBPIXELS); }

// What some sides add to the coverage of this lane's pixel. Each lane first crosses the side that it
// brings, if it `has_side`, with one scanline.
__device__ inline i32 coverage_by(Side side, bool has_side, i32 row, i32 column) {
  const i32 scanline = row * GRID + i32(lane_index() % GRID);
  const Edge edge(side);
  const bool crosses = has_side && scanline >= edge.top && scanline < edge.bottom;
  const i32 x = crosses ? edge.crossing(edge.cut_of(scanline)).x : 0;

  i32 covered = 0;
  for (u32 lanes = __ballot_sync(ALL_LANES, crosses); lanes != 0; lanes &= lanes - 1) {
    const i32 part = left_of(__shfl_sync(ALL_LANES, x, lowest_bit(lanes)), column);
    covered += __shfl_sync(ALL_LANES, edge.sign, lowest_bit(lanes)) * part;
  }
  return covered;
}

// Where a scanline enters a shape and where it leaves, for up to two stretches. Others have no length.
struct alignas(16) Stretches {
  int2 enters, leaves;
};

struct Layer {
  Stretches scanlines[GRID];
  float3 colour;
  float opacity_a_subpixel;
  // The subpixels between which it has anything.
  i32 first, last;
  u32 depth;
  // Whether some scanline has more stretches.
  bool is_intricate;

  // GRID neighbouring lanes fill it, with a scanline each.
  __device__ void fill(const Shape& shape, i32 row) {
    const Outline& outline = shape.outline;
    const i32 scanline = row * GRID + i32(lane_index() % GRID);
    Stretches found{};
    i32 low = INT_MAX, high = INT_MIN;
    u32 entries = 0;
    Point from = rim(outline, 0);
    for (u32 corner = 1; corner <= rim_count(outline); ++corner) {
      const Point to = rim(outline, corner);
      if ((from.y <= scanline) != (to.y <= scanline)) {
        const Edge edge({from, to});
        const i32 x = edge.crossing(edge.cut_of(scanline)).x;
        if (edge.sign < 0) found.enters = {x, found.enters.x}, ++entries;
        else found.leaves = {x, found.leaves.x};
        low = min(low, x), high = max(high, x);
      }
      from = to;
    }

    const u32 lanes = bits_below(GRID) << lane_index() / GRID * GRID;
    for (u32 distance = 1; distance < GRID; distance *= 2) {
      low = min(low, __shfl_xor_sync(lanes, low, distance)),
      high = max(high, __shfl_xor_sync(lanes, high, distance));
      entries = max(entries, __shfl_xor_sync(lanes, entries, distance));
    }
    scanlines[lane_index() % GRID] = found;
    if (lane_index() % GRID != 0) return;
    first = low, last = high, is_intricate = entries > 2, colour = shape.paint.colour();
    opacity_a_subpixel = Thinness::of(outline).ink * shape.paint.opacity() / FULL_COVERAGE;
  }

  // Its opacity in this lane's pixel. A whole warp calls this.
  __device__ float opacity(const Shape* shapes, i32 row, i32 column) const {
    i32 covered = 0;
    if (is_intricate) {
      const Outline& outline = shapes[depth].outline;
      for (u32 base = 0; base < rim_count(outline); base += WARP_LANES / GRID) {
        const u32 side = base + lane_index() / GRID;
        covered += coverage_by(rim_side(outline, side), side < rim_count(outline), row, column);
      }
    } else {
      for (const auto [enters, leaves] : scanlines) {
        covered += left_of(leaves.x, column) - left_of(enters.x, column);
        covered += left_of(leaves.y, column) - left_of(enters.y, column);
      }
    }
    return float(clamp(covered, 0, FULL_COVERAGE)) * opacity_a_subpixel;
  }
};
