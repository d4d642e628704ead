// Simple polygons on a grid of quarter pixels, and how they cover pixels. As in outline.rs.
#pragma once
#include "common/grid.cuh"

constexpr i32 GRID_BITS = 2;
constexpr i32 GRID = 1 << GRID_BITS;
constexpr i32 SUBPIXELS = 256;
constexpr i32 FULL_COVERAGE = GRID * SUBPIXELS;
constexpr u32 MAX_CORNERS = 6;
constexpr u32 ROUND_SIDES = 32;

__device__ inline i32 clamp(i32 value, i32 low, i32 high) { return min(max(value, low), high); }

struct Point {
  i32 x, y;

  __device__ bool operator==(Point other) const { return x == other.x && y == other.y; }
  __device__ Point operator+(int2 step) const { return {x + step.x, y + step.y}; }
  __device__ int2 operator-(Point other) const { return {x - other.x, y - other.y}; }
};

// Twice the signed area of a triangle.
__device__ inline i32 turn(Point a, Point b, Point c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

struct Side {
  Point from, to;

  __device__ bool operator==(Side other) const { return from == other.from && to == other.to; }

  // Whether its ends are not strictly on one side of the line.
  __device__ bool straddles(Side line) const {
    return i64(turn(line.from, line.to, from)) * turn(line.from, line.to, to) <= 0;
  }
};

// The pixels left..right of the rows top..bottom.
struct Rect {
  i32 left, top, right, bottom;

  __device__ Rect grown(i32 margin) const {
    return {left - margin, top - margin, right + margin, bottom + margin};
  }

  __device__ Rect within(Rect other) const {
    return {max(left, other.left), max(top, other.top), min(right, other.right), min(bottom, other.bottom)};
  }

  __device__ bool contains(Rect other) const {
    return left <= other.left && top <= other.top && right >= other.right && bottom >= other.bottom;
  }

  __device__ i32 width() const { return right - left; }
  __device__ i32 height() const { return bottom - top; }
  __device__ bool is_empty() const { return width() <= 0 || height() <= 0; }
};

// The pixels that the points from `low` to `high` can touch.
__device__ inline Rect pixels_between(Point low, Point high) {
  return {low.x >> GRID_BITS, low.y >> GRID_BITS, (high.x >> GRID_BITS) + 1, (high.y >> GRID_BITS) + 1};
}

enum class Form : u8 { POLYGON, RECTANGLE, ELLIPSE, CIRCLE, LINE, CURVE };

// The first `count` corners, clockwise on the screen. A figure, which is a rectangle, an ellipse or a
// circle, has three: its centre and the tips of its two half axes. A stroke has its two ends, and a curve
// then its control point.
struct Outline {
  Point corners[MAX_CORNERS];
  u8 count;
  Form form;
  // A stroke's, in subpixels.
  u16 width;

  __device__ static Outline triangle(Point a, Point b, Point c) {
    return turn(a, b, c) < 0 ? Outline{{a, c, b}, 3} : Outline{{a, b, c}, 3};
  }

  __device__ bool is_polygon() const { return form == Form::POLYGON; }

  __device__ bool is_stroke() const { return form >= Form::LINE; }

  __device__ u32 after(u32 corner) const { return corner + 1 == count ? 0 : corner + 1; }

  __device__ Side side(u32 corner) const { return {corners[corner], corners[after(corner)]}; }

  __device__ i32 twice_area() const {
    i32 sum = 0;
    for (u32 corner = 2; corner < count; ++corner)
      sum += turn(corners[0], corners[corner - 1], corners[corner]);
    return sum;
  }

  // Whether it runs clockwise round a pixel's area or so, and does not touch itself. A whole warp
  // calls this, and each lane tests one pair of sides.
  __device__ bool is_simple() const {
    static_assert((MAX_CORNERS - 2) * MAX_CORNERS <= WARP_LANES);
    const u32 first = lane_index() / MAX_CORNERS, second = lane_index() % MAX_CORNERS;
    const bool are_apart = second >= first + 2 && second < count - (first == 0);
    const bool meet = are_apart && side(first).straddles(side(second)) && side(second).straddles(side(first));
    return !__any_sync(ALL_LANES, meet) && twice_area() >= (is_polygon() ? 2 * GRID * GRID : GRID * GRID / 2);
  }

  __device__ Rect polygon_bounds() const {
    Point low = corners[0], high = corners[0];
#pragma unroll
    for (u32 corner = 1; corner < MAX_CORNERS; ++corner) {
      const Point point = corner < count ? corners[corner] : low;
      low = {min(low.x, point.x), min(low.y, point.y)}, high = {max(high.x, point.x), max(high.y, point.y)};
    }
    return pixels_between(low, high);
  }
};

// A short piece of an edge, taken as upright. It adds `weight` scanlines of coverage to all that lies
// left of `x` in its row; the pieces of a closed outline cancel outside it.
struct Crossing {
  i32 row, x, weight;
};

// A side from its top down, cut into pieces at the multiples of `scanlines`.
struct Edge {
  static constexpr i32 SLOPE_BITS = 10;

  i32 sign, top_x, top, bottom, slope, scanlines;

  __device__ explicit Edge(Side side) : sign(side.from.y < side.to.y ? 1 : -1) {
    const Point upper = sign > 0 ? side.from : side.to, lower = sign > 0 ? side.to : side.from;
    const auto [across, down] = lower - upper;
    top_x = upper.x, top = upper.y, bottom = lower.y;
    slope = across * ((SUBPIXELS / GRID / 2) << SLOPE_BITS) / max(down, 1);
    // A flatter side is cut finer, so that a piece stays about a pixel or two wide.
    scanlines = GRID >> ((abs(across) > 2 * down) + (abs(across) > 5 * down));
  }

  // The first scanline of the cut that holds this one.
  __device__ i32 cut_of(i32 scanline) const { return scanline & -scanlines; }

  __device__ Crossing crossing(i32 cut) const {
    const i32 start = max(cut, top), end = min(cut + scanlines, bottom);
    const i32 x = top_x * (SUBPIXELS / GRID) + ((slope * (start + end - 2 * top)) >> SLOPE_BITS);
    return {cut >> GRID_BITS, x, sign * (end - start)};
  }
};
