// Rectangles, ellipses and circles, as a centre and two half axes. As in figure.rs.
#pragma once
#include "evolve/outline.cuh"

constexpr i32 UNIT_BITS = 14;
constexpr float ELLIPSE_REACH = 1.01f;

__device__ inline i32 cosine(u32 step) {
  static constexpr i32 COSINES[] = {16437, 16121, 15186, 13667, 11623, 9132, 6290, 3207, 0};
  const u32 folded = min(step % ROUND_SIDES, ROUND_SIDES - step % ROUND_SIDES);
  return folded <= ROUND_SIDES / 4 ? COSINES[folded] : -COSINES[ROUND_SIDES / 2 - folded];
}

__device__ inline i32 squared_length(int2 vector) { return vector.x * vector.x + vector.y * vector.y; }

// A quarter turn from `lead`, clockwise if `sign` is 1, and as long as `other`.
__device__ inline int2 across(int2 lead, int2 other, i32 sign) {
  const float scale = sqrtf(float(squared_length(other)) / float(max(squared_length(lead), 1)));
  return {__float2int_rn(float(-sign * lead.y) * scale), __float2int_rn(float(sign * lead.x) * scale)};
}

struct Figure {
  Form form;
  Point centre;
  int2 u, v;

  __device__ static Figure of(const Outline& outline) {
    const Point* points = outline.corners;
    return {outline.form, points[0], points[1] - points[0], points[2] - points[0]};
  }

  __device__ static Outline circle(Point centre, i32 radius) {
    return {{centre, centre + int2{radius, 0}, centre + int2{0, radius}}, 3, Form::CIRCLE};
  }

  // Its outline, with the shorter axis set at a right angle to the longer. A circle takes their mean.
  __device__ Outline squared() const {
    if (form == Form::CIRCLE)
      return circle(centre, __float2int_rn(sqrtf((float(squared_length(u)) + float(squared_length(v))) / 2)));
    const bool is_u_longer = squared_length(u) >= squared_length(v);
    const int2 first = is_u_longer ? u : across(v, u, -1), second = is_u_longer ? across(u, v, 1) : v;
    return {{centre, centre + first, centre + second}, 3, form};
  }

  // A corner of the polygon that is drawn for it.
  __device__ Point rim(u32 at) const {
    const auto sign = [](u32 at) { return (at & 2 ? -1 : 1) * (1 << UNIT_BITS); };
    const i32 along_u = form == Form::RECTANGLE ? sign(at + 1) : cosine(at);
    const i32 along_v = form == Form::RECTANGLE ? sign(at) : cosine(at + 3 * ROUND_SIDES / 4);
    const auto mix = [&](i32 u, i32 v) {
      return (u * along_u + v * along_v + (1 << (UNIT_BITS - 1))) >> UNIT_BITS;
    };
    return centre + int2{mix(u.x, v.x), mix(u.y, v.y)};
  }

  __device__ Rect bounds() const {
    const auto reach = [&](i32 u, i32 v) {
      return form == Form::RECTANGLE ? abs(u) + abs(v)
                                     : i32(sqrtf(float(squared_length({u, v}))) * ELLIPSE_REACH) + 1;
    };
    const i32 x = reach(u.x, v.x), y = reach(u.y, v.y);
    return pixels_between(centre + int2{-x, -y}, centre + int2{x, y});
  }
};
