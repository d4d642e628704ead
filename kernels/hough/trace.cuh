// Looks along rays for the edges that follow an outline.
#pragma once

#include "hough/edge.cuh"
#include "hough/outline.cuh"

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

  // The sine of the angle at the centre from this one to the other.
  __device__ float angle_to(const Hit& other) const {
    return direction.x * other.direction.y - direction.y * other.direction.x;
  }
};

// The direction at twice the angle.
__device__ inline float2 doubled(float2 unit) {
  return {unit.x * unit.x - unit.y * unit.y, 2.f * unit.x * unit.y};
}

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

// The pixels with an edge on a short walk across the outline. Finding them all first lets the lanes
// measure theirs together, at whichever step they lie.
struct Crossing {
  bool is_framed = false;
  int2 first, stride;
  // A bit for each step that has an edge.
  u32 steps = 0;

  __device__ Crossing(const EdgeMap& edges, const Outline& outline, float2 ray, float tolerance) {
    const float radius = radius_towards(outline, doubled(ray));
    const float2 point = {outline.x + radius * ray.x, outline.y + radius * ray.y};
    is_framed = edges.size.frames(point);
    if (!is_framed) return;

    // A slanted walk could slip between the pixels of a thin edge, so it keeps to the nearer axis.
    const i32 reach = i32(tolerance + 1.5f);
    stride = fabsf(ray.x) >= fabsf(ray.y) ? make_int2(1, 0) : make_int2(0, 1);
    first = {i32(point.x + 0.5f) - reach * stride.x, i32(point.y + 0.5f) - reach * stride.y};
    for (i32 step = 0; step <= 2 * reach; ++step) {
      steps |= u32(edges.get(first.x + step * stride.x, first.y + step * stride.y).strength > 0) << step;
    }
  }

  template <typename Body>
  __device__ void for_each(Body body) const {
    for (u32 left = steps; left != 0; left &= left - 1) {
      const i32 step = lowest_bit(left);
      body(first.x + step * stride.x, first.y + step * stride.y);
    }
  }

  // The nearest edge that runs along the outline; one of the outline's sign if there is any.
  __device__ Hit hit(const EdgeMap& edges, const Outline& outline, float tolerance) const {
    Hit best = {};
    float least = INFINITY;
    for_each([&](i32 x, i32 y) {
      const Hit hit = measure(outline, edges.get(x, y), x, y);
      const float cost = fabsf(hit.miss) + (hit.has_sign ? 0.f : tolerance);
      if (fabsf(hit.miss) < tolerance && fabsf(hit.turn) < MAX_TURN && cost < least) best = hit, least = cost;
    });
    return best;
  }
};
