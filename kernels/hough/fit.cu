// Fits a proposal to the edges, judges its shape, and follows it down the pyramid.
//
// A warp has a proposal and a lane every 32nd ray. All lanes hold the same outline, so they branch
// together.
#include "hough/peel.cuh"

struct Round {
  // How far beyond the tolerance an edge still pulls, and how hard the outline resists stretching.
  float slack = FIRST_SLACK, stiffness = FIRST_STIFFNESS;

  __device__ Round next() const { return {slack * (2.f / 3.f), stiffness * 0.2f}; }
};

// One Gauss-Newton step under Tukey's biweight. Returns whether the outline is still worth fitting.
__device__ bool refit(const EdgeMap& edges, Directions directions, Outline& outline, u32 rays, Round round) {
  const float tolerance = outline.tolerance() + round.slack;
  NormalEquations equations;
  for (u32 ray = lane_index(); ray < rays; ray += WARP_LANES) {
    const Crossing crossing(edges, outline, directions.of_ray(ray, rays), tolerance);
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
  return fit.outline.radius >= PROVEN_RADIUS && fit.coverage() >= WHOLE;
}

// Fits the outline on its level. A fit that fails is all zeros.
__device__ Fit settle(const EdgeMap& edges, Directions directions, Outline outline) {
  Round round;
#pragma unroll 1
  for (u32 index = 0; index < ROUNDS; ++index, round = round.next()) {
    if (!refit(edges, directions, outline, RAYS, round)) return {};
  }
  const Fit fit = survey(edges, directions, outline);
  const bool is_arc = fit.coverage() < WHOLE && fit.outline.radius <= MAX_JUDGED_RADIUS;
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

// Whether nearly all of these rays meet an edge well above the noise.
__device__ bool is_clear(const EdgeMap& edges, Directions directions, const Outline& outline, u64 rays) {
  const u64 strong = rays_where([&](u32 half) {
    const Crossing crossing(edges, outline, directions.of_ray(own_ray(half), RAYS), outline.tolerance() + 1.f);
    bool is_strong = false;
    crossing.for_each([&](i32 x, i32 y) { is_strong |= edges.get(x, y).strength >= CLEAR_STRENGTH; });
    return is_strong;
  });
  return float(__popcll(strong & rays)) >= WHOLE * float(__popcll(rays));
}

// The last fit, with a ray for every edge pixel. An arc is too little to fix an ellipse.
__device__ bool polish(const EdgeMap& edges, Directions directions, Fit& fit) {
  u32 rays = RAYS;
  while (rays < MAX_RAYS / 2 && rays < u32(6.f * fit.outline.radius)) rays *= 2;
  Round round;
  for (u32 earlier = 1; earlier < ROUNDS; ++earlier) round = round.next();
  if (fit.coverage() < WHOLE) round.stiffness = RIGID;
  return refit(edges, directions, fit.outline, rays, round);
}

// Whether it is too little inside a coarse level's wide margin to be judged there.
__device__ bool is_hidden_by_margin(const Fit& fit) {
  return fit.outline.level > 0 && float(fit.framed) < MIN_COVERAGE / WHOLE * RAYS;
}

// Whether what was `found` from the `finer` outline takes the place of the `coarse` fit.
__device__ bool overrules(const EdgeMap& edges, Directions directions, const Outline& finer, const Fit& found,
                          const Fit& coarse) {
  const bool holds = is_round(found) && found.coverage() >= WHOLE * coarse.coverage();
  const bool is_in_doubt = !is_proven(coarse) || found.lobes > MAX_LOBES;
  return holds || (is_in_doubt && finer.radius <= MAX_JUDGED_RADIUS &&
                   is_clear(edges, directions, finer, coarse.arcs));
}

KERNEL fit_outlines(Levels all, Directions directions, const OfFrame<Outline>* proposals, u64 count,
                    List<OfFrame<Fit, u64>> fits) {
  if (thread_index() / WARP_LANES >= count) return;
  const auto [proposal, frame] = proposals[thread_index() / WARP_LANES];
  const EdgeMap* levels = all.of_frame(frame);

  // `settle` is called in one place, since each copy of it takes the driver half a second to compile.
  Fit best{};
#pragma unroll 1
  for (Outline outline = proposal;;) {
    const EdgeMap edges = levels[outline.level];
    const Fit found = settle(edges, directions, outline);
    if (best.arcs != 0 || !is_hidden_by_margin(found)) {
      if (best.arcs != 0 && !overrules(edges, directions, outline, found, best)) break;
      if (!is_round(found)) return;
      best = found;
      if (outline.level == 0) break;
    }
    outline = descend(levels, found.outline);
  }
  if (polish(EdgeMap(levels[best.outline.level]), directions, best) && lane_index() == 0)
    fits.push({best, frame});
}
