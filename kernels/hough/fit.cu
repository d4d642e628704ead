// Fits a proposal to the edges, judges its shape, and follows it down the pyramid.
//
// A warp has a proposal and a lane every 32nd ray. All lanes hold the same outline, so they branch
// together. `cpu/fit.rs` explains the constants.
#include "hough/peel.cuh"

struct Round {
  float slack, stiffness;
};

constexpr u32 LAST_ROUND = 3;
__constant__ Round ROUNDS[LAST_ROUND + 1] = {{1.5f, 0.3f}, {1.f, 0.03f}, {0.6f, 0.003f}, {0.4f, 0.003f}};
constexpr float SETTLED = 0.5f;
constexpr float RIGID = 1e4f;
constexpr float MIN_WEIGHT = 0.17f;
constexpr u32 CLEAR_STRENGTH = 16;
constexpr float MAX_JUDGED_RADIUS = 48.f;
constexpr float PROVEN_RADIUS = 7.f;
constexpr float PROVEN_COVERAGE = 0.8f;
constexpr float MIN_COVERAGE = 0.25f;
constexpr float MAX_ELONGATION = 0.085f;
constexpr float MAX_LOBES = 0.12f;
constexpr float HOPPING_RADIUS = 18.f;
constexpr float MAX_ROUGHNESS = 0.2f;
constexpr float HOLDING = 0.75f;
constexpr float ELLIPSE_COVERAGE = 0.75f;

// One Gauss-Newton step under Tukey's biweight. Returns whether the outline is still worth fitting.
__device__ bool refit(const EdgeMap& edges, Directions directions, Outline& outline, u32 rays, Round round) {
  const float tolerance = tolerance_of(outline) + round.slack;
  NormalEquations equations;
  for (u32 ray = lane_index(); ray < rays; ray += WARP_LANES) {
    const Crossing crossing(edges, outline, directions(ray, rays), tolerance);
    if (const Hit hit = crossing.hit(edges, outline, tolerance)) {
      const float miss = hit.miss * (1.f / tolerance), turn = hit.turn * (1.f / MAX_TURN);
      const float root = (1.f - miss * miss) * (1.f - turn * turn);
      const float2 twice = doubled(hit.direction);
      equations.add({hit.direction.x, hit.direction.y, 1.f, twice.x, twice.y}, hit.miss, root * root);
    }
  }
  sum_lanes(equations.terms);
  if (equations.weight() < MIN_WEIGHT * float(rays)) return false;

  float step[UNKNOWNS];
  equations.solve(outline.stretch, round.stiffness, step);
  const bool is_sound = fabsf(step[0]) + fabsf(step[1]) + fabsf(step[2]) < outline.radius;
  outline.x += step[0], outline.y += step[1], outline.radius += step[2];
  outline.stretch[0] += step[3], outline.stretch[1] += step[4];
  return is_sound && outline.radius >= 1.5f;
}

// Whether enough of the outline is seen to call it neither an ellipse nor a polygon.
__device__ bool is_round(const Fit& fit) {
  return fit.coverage() >= MIN_COVERAGE && fit.outline.elongation() <= MAX_ELONGATION * fit.coverage() &&
         fit.lobes <= MAX_LOBES && (fit.outline.radius <= HOPPING_RADIUS || fit.roughness <= MAX_ROUGHNESS);
}

// Whether it is so plainly round that a ragged rim on a finer level, as a colony has, is no objection.
__device__ bool is_proven(const Fit& fit) {
  return fit.outline.radius >= PROVEN_RADIUS && fit.coverage() >= PROVEN_COVERAGE &&
         fit.strength >= 2.f * CLEAR_STRENGTH;
}

// Fits the outline on its level. A fit that fails has no arcs.
__device__ Fit settle(const EdgeMap& edges, Directions directions, Outline outline) {
#pragma unroll 1
  for (u32 round = 0; round <= LAST_ROUND; ++round) {
    const Outline before = outline;
    if (!refit(edges, directions, outline, RAYS, ROUNDS[round])) return {};
    const float dx = outline.x - before.x, dy = outline.y - before.y, dr = outline.radius - before.radius;
    if (dx * dx + dy * dy + dr * dr < SETTLED * SETTLED) round = max(round, LAST_ROUND - 1);
  }
  const Fit fit = survey(edges, directions, outline);
  const bool is_arc = fit.coverage() < ELLIPSE_COVERAGE && fit.outline.radius <= MAX_JUDGED_RADIUS;
  return is_arc && is_round(fit) && peels_off(edges, directions, fit) ? Fit{} : fit;
}

// The same outline on the next finer level.
__device__ Outline descend(const EdgeMap* levels, const Outline& outline) {
  const float2 fine = levels[outline.level - 1].size.middle(), coarse = levels[outline.level].size.middle();
  return {fine.x + 2.f * (outline.x - coarse.x),
          fine.y + 2.f * (outline.y - coarse.y),
          2.f * outline.radius,
          {2.f * outline.stretch[0], 2.f * outline.stretch[1]},
          outline.sign,
          outline.level - 1};
}

// Whether half of these rays meet an edge well above the noise.
__device__ bool is_clear(const EdgeMap& edges, Directions directions, const Outline& outline, u64 rays) {
  const u64 strong = rays_where([&](u32 half) {
    const Crossing crossing(edges, outline, directions(own_ray(half), RAYS), tolerance_of(outline) + 1.f);
    bool is_strong = false;
    crossing.for_each([&](i32 x, i32 y) { is_strong |= edges.get(x, y).strength >= CLEAR_STRENGTH; });
    return is_strong;
  });
  return 2 * __popcll(strong & rays) >= __popcll(rays);
}

// The last fit, with a ray for every edge pixel. An arc is too little to fix an ellipse.
__device__ bool polish(const EdgeMap& edges, Directions directions, Fit& fit) {
  u32 rays = RAYS;
  while (rays < MAX_RAYS && rays < u32(6.f * fit.outline.radius)) rays *= 2;
  Round round = ROUNDS[LAST_ROUND];
  if (fit.coverage() < ELLIPSE_COVERAGE) round.stiffness = RIGID;
  return refit(edges, directions, fit.outline, rays, round);
}

// Whether what was `found` from the `finer` outline takes the place of the `coarse` fit.
__device__ bool overrules(const EdgeMap& edges, Directions directions, const Outline& finer, const Fit& found,
                          const Fit& coarse) {
  const bool holds = is_round(found) && found.coverage() >= HOLDING * coarse.coverage();
  const bool is_in_doubt = !is_proven(coarse) || found.lobes > MAX_LOBES;
  return holds || (is_in_doubt && finer.radius <= MAX_JUDGED_RADIUS &&
                   is_clear(edges, directions, finer, coarse.arcs));
}

KERNEL fit_outlines(Levels all, Directions directions, const OfFrame<Outline>* proposals, u64 count,
                    List<OfFrame<Fit, u64>> fits) {
  if (thread_index() / WARP_LANES >= count) return;
  const auto [proposal, frame] = proposals[thread_index() / WARP_LANES];
  const EdgeMap* levels = all.of_frame(frame);
  // A finer level that would overrule this one has made the same proposal.
  if (proposal.level > 0 && proposal.radius < PROVEN_RADIUS) {
    const Outline finer = descend(levels, proposal);
    if (is_clear(levels[finer.level], directions, finer, ~0ull)) return;
  }

  // `settle` is called in one place, since each copy of it takes the driver half a second to compile.
  Fit best{};
#pragma unroll 1
  for (Outline outline = proposal;; outline = descend(levels, best.outline)) {
    const EdgeMap edges = levels[outline.level];
    const Fit found = settle(edges, directions, outline);
    if (outline.level < proposal.level && !overrules(edges, directions, outline, found, best)) break;
    if (!is_round(found)) return;
    best = found;
    if (outline.level == 0) break;
  }
  if (polish(EdgeMap(levels[best.outline.level]), directions, best) && lane_index() == 0)
    fits.push({best, frame});
}
