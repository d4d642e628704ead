// Which shapes live on, and in what order. A genome is short, so a warp finds a shape's position in
// an order by counting the shapes before it.
#include "evolve/gallery.cuh"

template <typename Predicate>
__device__ u32 count_in_warp(u32 count, Predicate holds) {
  u32 found = 0;
  for (u32 first = 0; first < count; first += WARP_LANES) {
    const u32 own = first + lane_index();
    found += __popc(__ballot_sync(ALL_LANES, own < count && holds(own)));
  }
  return found;
}

// Ranks the living and the newborn by their gain; a newborn's counts `favour` times.
KERNEL rank_shapes(Round births, Gallery gallery, const Shape* shapes, float favour, u32* ranks) {
  shapes = gallery.own(shapes), ranks = gallery.own(ranks);
  const u32 index = thread_index() / WARP_LANES, living = births.living, count = living + births.visits;
  if (index >= count) return;
  const auto merit = [&](u32 shape) {
    return shapes[shape].is_settled() ? FLT_MAX : shapes[shape].gain * (shape < living ? 1.0f : favour);
  };

  const float own = merit(index);
  const u32 rank = count_in_warp(
      count, [&](u32 other) { return other < index ? merit(other) >= own : merit(other) > own; });
  if (lane_index() == 0) ranks[index] = rank;
}

// Copies the shapes of the first ranks in order of depth.
KERNEL keep_survivors(Round births, Gallery gallery, const Shape* shapes, const u32* ranks, u32 survivors,
                      Shape* kept) {
  shapes = gallery.own(shapes), ranks = gallery.own(ranks), kept = gallery.own(kept);
  const u32 index = thread_index() / WARP_LANES, living = births.living, count = living + births.visits;
  if (index >= count || ranks[index] >= survivors) return;
  // A newborn goes just under the shape that now has its depth.
  const auto place = [&](u32 shape) { return shape < living ? 2 * shape + 1 : 2 * shapes[shape].depth; };

  const u32 own = place(index);
  const u32 depth = count_in_warp(count, [&](u32 other) {
    return ranks[other] < survivors && (other < index ? place(other) <= own : place(other) < own);
  });
  if (lane_index() == 0) kept[depth] = shapes[index];
}

// Sets aside each genome that is its picture's best so far.
KERNEL remember(Gallery gallery, const Shape* shapes, Shape* best) {
  const u32 index = thread_index();
  if (index < gallery.shapes_each && gallery.scenes[blockIdx.y].is_best)
    gallery.own(best)[index] = gallery.own(shapes)[index];
}
