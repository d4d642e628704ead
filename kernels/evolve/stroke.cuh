// Lines and quadratic Bézier curves with square ends, as the band that they cover. As in stroke.rs.
#pragma once
#include "evolve/outline.cuh"

constexpr i32 WIDTH_STEP = SUBPIXELS / GRID;
constexpr u32 CURVE_SEGMENTS = ROUND_SIDES / 2 - 1;

__device__ inline float dot(float2 a, float2 b) { return a.x * b.x + a.y * b.y; }

// The share of a stroke's band that it covers, and the mean coverage of the pixels under its paint.
struct Thinness {
  float ink, strength;

  __device__ static Thinness of(const Outline& outline) {
    const float pixels = float(outline.width) * (1.0f / SUBPIXELS);
    if (!outline.is_stroke()) return {1.0f, 1.0f};
    if (pixels < 1.0f) return {pixels, pixels * (1.0f - pixels / 3.0f)};
    return {1.0f, 1.0f - 1.0f / (3.0f * pixels)};
  }
};

struct Stroke {
  bool is_curve;
  // A line has no use for `control`.
  Point from, to, control;
  i32 width;

  __device__ static Stroke of(const Outline& outline) {
    const Point* points = outline.corners;
    return {outline.form == Form::CURVE, points[0], points[1], points[2], outline.width};
  }

  __device__ Outline outline() const {
    if (is_curve) return {{from, to, control}, 3, Form::CURVE, u16(width)};
    return {{from, to}, 2, Form::LINE, u16(width)};
  }

  // Whether it is a pixel long, turns by a right angle at most, and nowhere so tightly that its band would
  // fold.
  __device__ bool is_valid() const {
    const float2 a = leg(from, control), b = leg(control, to);
    const float shorter = fminf(dot(a, a), dot(b, b));
    return shorter >= GRID * GRID / 4 && dot(a, b) >= 0.0f &&
           shorter * sqrtf(2.0f * shorter) >= band() * fabsf(a.x * b.y - a.y * b.x);
  }

  // A corner of its band: out along the left side, and back along the right.
  __device__ Point rim(u32 at) const {
    const u32 segments = is_curve ? CURVE_SEGMENTS : 1;
    const bool is_back = at > segments;
    const float t = float(is_back ? 2 * segments + 1 - at : at) / float(segments);
    const float2 a = leg(from, control), b = leg(control, to);
    const float2 heading = {a.x + t * (b.x - a.x), a.y + t * (b.y - a.y)};
    const float scale = band() / sqrtf(dot(heading, heading));
    const auto step = [&](float first, float heading, float across) {
      return __float2int_rn(t * (first + heading) + 0.5f * across) - (is_back ? __float2int_rn(across) : 0);
    };
    return from + int2{step(a.x, heading.x, heading.y * scale), step(a.y, heading.y, -heading.x * scale)};
  }

  // A curve lies within its ends and the middles of its legs.
  __device__ Rect bounds() const {
    const Point inner = is_curve ? control : from;
    const i32 margin = i32(0.5f * band()) + 3;
    const auto span = [&](i32 from, i32 to, i32 inner) {
      const i32 low = min(from, to), high = max(from, to);
      return int2{min(low, (low + inner) >> 1) - margin, max(high, (high + inner) >> 1) + margin};
    };
    const int2 x = span(from.x, to.x, inner.x), y = span(from.y, to.y, inner.y);
    return pixels_between({x.x, y.x}, {x.y, y.y});
  }

 private:
  __device__ float band() const { return float(max(width, SUBPIXELS)) * (1.0f / WIDTH_STEP); }

  // Both of a line's are half of it.
  __device__ float2 leg(Point start, Point end) const {
    const int2 step = is_curve ? end - start : to - from;
    const float share = is_curve ? 1.0f : 0.5f;
    return {float(step.x) * share, float(step.y) * share};
  }
};
