// A warp gathers the evidence for an outline. A set of rays is a word with a bit for each.
#pragma once

#include "hough/least_squares.cuh"
#include "hough/trace.cuh"

static_assert(RAYS == 2 * WARP_LANES, "a lane has a ray in each half of the outline");

__device__ inline u32 own_ray(u32 half) { return half * WARP_LANES + lane_index(); }

// The rays for which `holds`, given the half that a lane's ray is in, is true.
template <typename Holds>
__device__ u64 rays_where(Holds holds) {
  return __ballot_sync(ALL_LANES, holds(0)) | u64(__ballot_sync(ALL_LANES, holds(1))) << WARP_LANES;
}

// Each ray moved on by `by`, which may be negative.
__device__ inline u64 rotated(u64 rays, i32 by) { return rays << (by & 63) | rays >> (-by & 63); }

// Whether a hit's turn is under this limit and two deviations of its noise.
__device__ inline bool is_aligned(const Hit& hit, float limit) {
  const float power = __uint_as_float(__float_as_uint(1.f) + ((hit.strength - 1) << BIN_SHIFT));
  return hit.turn * hit.turn < limit * limit + 4.f / (EDGE_SIGMAS * EDGE_SIGMAS) / power;
}

// The direction, the miss and the turn of any ray's hit, from the lane that has it.
__device__ inline Hit hit_of(const Hit (&hits)[2], u32 ray) {
  const auto fetch = [&](float low, float high) {
    low = __shfl_sync(ALL_LANES, low, ray), high = __shfl_sync(ALL_LANES, high, ray);
    return ray % RAYS < WARP_LANES ? low : high;
  };
  Hit hit = {};
  hit.direction = {fetch(hits[0].direction.x, hits[1].direction.x),
                   fetch(hits[0].direction.y, hits[1].direction.y)};
  hit.miss = fetch(hits[0].miss, hits[1].miss);
  hit.turn = fetch(hits[0].turn, hits[1].turn);
  return hit;
}

// Whether, from the ray before to the ray after, the normal swings more as a circle's does than as
// a straight edge's, which turns from the outline's by the whole angle between them.
__device__ inline bool curves_at(const Hit (&hits)[2], u32 ray) {
  const Hit before = hit_of(hits, ray + RAYS - 1), after = hit_of(hits, ray + 1);
  return fabsf(after.turn - before.turn) < 0.5f * before.angle_to(after);
}

// The rays in runs of at least LONG_ARC_RAYS, once single gaps are closed.
__device__ inline u64 long_arcs(u64 rays) {
  const u64 closed = rays | (rotated(rays, 1) & rotated(rays, -1));
  u64 starts = closed, arcs = 0;
  for (i32 by = 1; by < LONG_ARC_RAYS; ++by) starts &= rotated(closed, -by);
  for (i32 by = 0; by < LONG_ARC_RAYS; ++by) arcs |= rotated(starts, by);
  return arcs;
}

// The runs that curve at two rays in a row, as those between the contacts of packed discs do.
__device__ inline u64 short_arcs(u64 rays, u64 curving) {
  u64 arcs = curving & (rotated(curving, 1) | rotated(curving, -1));
  for (u32 step = 0; step < LONG_ARC_RAYS; ++step)
    arcs = (arcs | rotated(arcs, 1) | rotated(arcs, -1)) & rays;
  return arcs;
}

// The amplitude of the strongest swing of the normals that repeats 3 to 8 times, or 0 unless it
// explains half of their variance.
__device__ inline float lobes_of(const Hit (&hits)[2], Directions directions) {
  // The turn's Fourier terms, then its square. A ray that met nothing adds 0.
  float sums[13] = {};
#pragma unroll
  for (u32 half = 0; half < 2; ++half) {
    const float turn = hits[half].turn;
#pragma unroll
    for (u32 pair = 0; pair < 6; ++pair) {
      const float2 wave = directions(own_ray(half) * (pair + 3) % RAYS, RAYS);
      sums[2 * pair] += wave.x * turn;
      sums[2 * pair + 1] += wave.y * turn;
    }
    sums[12] += turn * turn;
  }
  sum_lanes(sums);

  float swing = 0.f;
#pragma unroll
  for (u32 term = 0; term < 12; term += 2)
    swing = fmaxf(swing, sums[term] * sums[term] + sums[term + 1] * sums[term + 1]);
  const float met = __popcll(rays_where([&](u32 half) { return bool(hits[half]); }));
  const float amplitude = 2.f * sqrtf(swing) / met;
  return amplitude * amplitude > sums[12] / met ? amplitude : 0.f;
}

// Whether lobes are the work of close neighbours, whose edges flatten and weaken a disc's own.
// A polygon is the other way round: its sides are stronger than its corners.
__device__ inline bool is_crowded(const Hit (&hits)[2], u64 rays) {
  float sums[5] = {};
  auto& [a, b, aa, ab, bb] = sums;
#pragma unroll
  for (u32 half = 0; half < 2; ++half) {
    if (!(rays >> own_ray(half) & 1)) continue;
    const float strength = hits[half].strength, miss = hits[half].miss;
    a += strength, b += miss, aa += strength * strength, ab += strength * miss, bb += miss * miss;
  }
  sum_lanes(sums);
  const float count = __popcll(rays), spread = sqrtf((count * aa - a * a) * (count * bb - b * b));
  return count * ab - a * b > CROWDED_CORRELATION * spread;
}

__device__ inline Fit survey(const EdgeMap& edges, Directions directions, Outline outline) {
  const float tolerance = outline.tolerance();
  Hit hits[2];
  const u32 framed = __popcll(rays_where([&](u32 half) {
    const Crossing crossing(edges, outline, directions.of_ray(own_ray(half), RAYS), tolerance);
    hits[half] = crossing.hit(edges, outline, tolerance);
    return crossing.is_framed;
  }));

  const auto hits_where = [&](auto holds) {
    return rays_where([&](u32 half) { return hits[half] && holds(hits[half]); });
  };
  const float turn = TURN_TOLERANCE * edges.leeway;
  const u64 following = hits_where([&](const Hit& hit) { return is_aligned(hit, turn); });
  const u64 exact = hits_where([&](const Hit& hit) { return fabsf(hit.turn) < turn; });
  const u64 same_sign = following & hits_where([](const Hit& hit) { return hit.has_sign; });
  const u64 curving = rays_where([&](u32 half) { return curves_at(hits, own_ray(half)); }) & exact &
                      rotated(exact, 1) & rotated(exact, -1);
  // Noise excuses turns only on a whole outline of one sign.
  const u64 loose = long_arcs(same_sign), whole = is_whole(loose, framed) ? loose : 0;
  u64 arcs = long_arcs(exact) | short_arcs(exact, curving) | whole;

  float lobes = lobes_of(hits, directions) / edges.leeway;
  const u64 rim = hits_where([](const Hit& hit) { return hit.has_sign; });
  if (lobes > 0.f && __popcll(rim) >= CROWDED_RAYS && is_crowded(hits, rim)) arcs |= rim, lobes = 0.f;

  // The strengths and the squared misses.
  float sums[2] = {};
#pragma unroll
  for (u32 half = 0; half < 2; ++half) {
    if (!(following >> own_ray(half) & 1)) continue;
    sums[0] += float(hits[half].strength);
    sums[1] += hits[half].miss * hits[half].miss;
  }
  sum_lanes(sums);

  const i32 count = __popcll(following);
  if (2 * __popcll(same_sign) < count) outline.sign = -outline.sign;
  const float strength = sums[0] / float(count), roughness = sums[1] / (float(count) * tolerance * tolerance);
  return {arcs, outline, framed, u32(__popcll(curving & arcs)), strength, roughness, lobes};
}
