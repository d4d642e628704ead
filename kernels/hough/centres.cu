// Votes along the edges' normals, and their peaks. The accumulator is padded by REACH all round.
#include "hough/edge.cuh"
#include "hough/outline.cuh"

// A warp loads 32 pixels, then takes their few edges in turn, with a lane for each radius.
KERNEL cast_votes(Levels levels, Band band, u32* votes) {
  static_assert(REACH <= WARP_LANES, "a band has at most a radius a lane");
  const EdgeMap edges = levels.of_frame(own_frame())[band.level];
  votes += own_frame() * edges.size.padded().pixels();
  const int2 pixel = thread_pixel(edges.size);
  const Edge own = edges.get(pixel.x, pixel.y);
  const i32 radius = band.min_radius + lane_index();

  for (u32 voters = __ballot_sync(ALL_LANES, own.strength > 0); voters != 0; voters &= voters - 1) {
    const i32 voter = lowest_bit(voters), x = pixel.x - lane_index() + voter;
    const Edge edge = Edge::unpack(__shfl_sync(ALL_LANES, own.pack(), voter));
    if (radius > band.max_radius) continue;
    // In 1/256 pixel.
    const int2 place = {((x + REACH) << 8) + edge.shift().x, ((pixel.y + REACH) << 8) + edge.shift().y};
    // A tie is rounded the way of the step, as it would be in a mirror.
    const auto reached = [&](i32 place, i32 step) { return (place + radius * step + 127 + (step > 0)) >> 8; };
    for (i32 way = -2; way <= 2; way += 4) {
      const int2 cell = {reached(place.x, way * edge.normal_x), reached(place.y, way * edge.normal_y)};
      atomicAdd(&votes[edges.size.padded().index(cell.x, cell.y)], 1);
    }
  }
}

// A cell's votes under a 3x3 binomial filter.
__device__ u32 smoothed(const u32* cell, i32 width) {
  const auto row = [](const u32* middle) { return middle[-1] + 2 * middle[0] + middle[1]; };
  return row(cell - width) + 2 * row(cell) + row(cell + width);
}

// The local maxima of the smoothed votes. Two equal neighbours both count, but no plateau.
KERNEL find_centres(const u32* votes, Size size, u32 min_votes, u32 band, List<OfFrame<Centre>> centres) {
  constexpr i32 HALO = 2;
  const int2 place = thread_pixel(size);
  if (!Size{size.width - 2 * HALO, size.height - 2 * HALO}.contains(place.x - HALO, place.y - HALO)) return;
  const u32* cell = &votes[own_frame() * size.pixels() + size.index(place.x, place.y)];
  const u32 own = smoothed(cell, size.width);
  if (own < min_votes) return;

  const i32 steps[] = {1, size.width - 1, size.width, size.width + 1};
  for (const i32 step : steps) {
    const u32 a = smoothed(cell - step, size.width), b = smoothed(cell + step, size.width);
    if (own < max(a, b) || own == min(a, b)) return;
  }
  centres.push({{place.x - REACH, place.y - REACH, band}, own_frame()});
}
