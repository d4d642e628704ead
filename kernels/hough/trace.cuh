// Looks along rays for the edges that follow an outline. `cpu/trace.rs` explains the constants.
#pragma once

#include "hough/edge.cuh"
#include "hough/outline.cuh"

constexpr float MAX_TURN = 0.6f;
constexpr float FRAME_MARGIN = 1.5f;

// An edge, as the outline sees it; none if the strength is 0.
struct Hit {
  // From the outline's centre.
  float2 direction;
  // How far outside the outline it lies.
  float miss;
  // The sine of the angle from the outline's normal to its own.
  float turn;
  bool has_sign;
  u32 strength;

  __device__ explicit operator bool() const { return strength > 0; }
};

// What one ray meets where it crosses the outline.
struct Crossing {
  bool is_framed;
  // The strength of the strongest edge nearby, whichever way it runs.
  u32 strongest;
  // The nearest edge that runs along the outline; one of the outline's sign if there is any.
  Hit hit;
};

// How far from the outline its edges may lie.
__device__ inline float tolerance_of(const Outline& outline) { return fminf(0.45f + 0.03f * outline.radius, 2.5f); }

// The direction at twice the angle.
__device__ inline float2 doubled(float2 unit) { return {unit.x * unit.x - unit.y * unit.y, 2.f * unit.x * unit.y}; }

__device__ inline float radius_towards(const Outline& outline, float2 twice) {
  return outline.radius + (outline.stretch[0] * twice.x + outline.stretch[1] * twice.y);
}

__device__ inline Hit measure(const Outline& outline, Edge edge, i32 x, i32 y) {
  const float2 to = edge.seen_from({outline.x, outline.y}, x, y), normal = edge.unit_normal();
  const float distance = sqrtf(to.x * to.x + to.y * to.y), inverse = 1.f / distance;
  const float2 unit = {to.x * inverse, to.y * inverse}, twice = doubled(unit);
  const float sign = normal.x * unit.x + normal.y * unit.y > 0.f ? 1.f : -1.f;
  const float lean = 2.f * (outline.stretch[1] * twice.x - outline.stretch[0] * twice.y) * inverse;
  const float turn = sign * (normal.y * unit.x - normal.x * unit.y) + lean;
  return {unit, distance - radius_towards(outline, twice), turn, sign == outline.sign, edge.strength};
}

__device__ inline Crossing trace(const EdgeMap& edges, const Outline& outline, float2 ray, float tolerance) {
  const float radius = radius_towards(outline, doubled(ray));
  const float2 point = {outline.x + radius * ray.x, outline.y + radius * ray.y};
  const auto is_inside = [](float place, i32 side) {
    return place >= FRAME_MARGIN && place <= float(side - 1) - FRAME_MARGIN;
  };
  if (!(is_inside(point.x, edges.size.width) && is_inside(point.y, edges.size.height))) return {};

  // A slanted walk could slip between the pixels of a thin edge, so it keeps to the nearer axis.
  const i32 dx = fabsf(ray.x) >= fabsf(ray.y), dy = 1 - dx, reach = i32(tolerance + 1.5f);
  const int2 first = {i32(point.x + 0.5f) - reach * dx, i32(point.y + 0.5f) - reach * dy};
  // Finding the edges first lets the lanes measure theirs together, at whichever step they lie.
  u32 steps = 0;
  for (i32 step = 0; step <= 2 * reach; ++step) {
    steps |= u32(edges.get(first.x + step * dx, first.y + step * dy).strength > 0) << step;
  }

  Crossing crossing = {true};
  for (float least = INFINITY; steps != 0; steps &= steps - 1) {
    const i32 step = lowest_bit(steps), x = first.x + step * dx, y = first.y + step * dy;
    const Hit hit = measure(outline, edges.get(x, y), x, y);
    const float cost = fabsf(hit.miss) + (hit.has_sign ? 0.f : tolerance);
    crossing.strongest = max(crossing.strongest, hit.strength);
    if (fabsf(hit.miss) < tolerance && fabsf(hit.turn) < MAX_TURN && cost < least) crossing.hit = hit, least = cost;
  }
  return crossing;
}
