// Tells an arc of a circle from the round part of something else.
#pragma once

#include "hough/survey.cuh"

__device__ inline bool is_smooth(const Hit& hit, const Hit& next, float radius) {
  const float angle = hit.angle_to(next);
  const float rise = -0.5f * (hit.turn + next.turn) * (radius + 0.5f * (hit.miss + next.miss)) * angle;
  return fabsf(next.turn - hit.turn) < fabsf(angle) + KINK && fabsf(next.miss - hit.miss - rise) < LEAST_MISS;
}

// Whether the arcs' edge leaves the outline without a corner.
__device__ inline bool peels_off(const EdgeMap& edges, Directions directions, const Fit& fit) {
  const Outline& outline = fit.outline;
  const float departure = outline.tolerance() + DEPARTURE * outline.radius, reach = OVERSHOOT * departure;
  Hit hits[2];
  const u64 met = rays_where([&](u32 half) {
    hits[half] = Crossing(edges, outline, directions.of_ray(own_ray(half), RAYS), reach).hit(edges, outline, reach);
    return bool(hits[half]);
  });
  const u64 signs = rays_where([&](u32 half) { return hits[half].has_sign; });
  const u64 gone = rays_where([&](u32 half) { return fabsf(hits[half].miss) > departure; });
  const u64 smooth = rays_where(
      [&](u32 half) { return is_smooth(hits[half], hit_of(hits, own_ray(half) + 1), outline.radius); });
  const u64 joined_to_next = smooth & met & rotated(met, -1) & ~(signs ^ rotated(signs, -1));

  u64 rays = fit.arcs & ~gone;
  for (u32 step = 0; step < RAYS / 4; ++step)
    rays |= rotated(rays & joined_to_next, 1) | (rotated(rays, -1) & joined_to_next);
  return rays & gone;
}
