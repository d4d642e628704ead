// Votes along the edges' normals, and their peaks. The accumulator is padded by REACH all round.
#include "hough/edge.cuh"
#include "hough/outline.cuh"

// A warp loads 32 pixels, then takes their few edges in turn, with a lane for each radius.
KERNEL cast_votes(EdgeMap edges, Band band, u32* votes) {
  static_assert(REACH <= WARP_LANES, "a band has at most a radius a lane");
  const int2 pixel = thread_pixel(edges.size);
  const Edge own = edges.get(pixel.x, pixel.y);
  const i32 radius = band.min_radius + lane_index();

  for (u32 voters = __ballot_sync(ALL_LANES, own.strength > 0); voters != 0; voters &= voters - 1) {
    const i32 voter = lowest_bit(voters), x = pixel.x - lane_index() + voter;
    const Edge edge = Edge::unpack(__shfl_sync(ALL_LANES, own.pack(), voter));
    if (radius > band.max_radius) continue;
    // In 1/256 pixel, half a pixel on so that shifting rounds.
    const int2 start = {((x + REACH) << 8) + edge.shift().x + 128, ((pixel.y + REACH) << 8) + edge.shift().y + 128};
    for (i32 way = -2; way <= 2; way += 4) {
      const int2 cell = {(start.x + radius * way * edge.normal_x) >> 8, (start.y + radius * way * edge.normal_y) >> 8};
      atomicAdd(&votes[edges.size.padded().index(cell.x, cell.y)], 1);
    }
  }
}

// A cell's votes under a 3x3 binomial filter.
__device__ u32 smoothed(const u32* cell, i32 width) {
  const auto row = [](const u32* middle) { return middle[-1] + 2 * middle[0] + middle[1]; };
  return row(cell - width) + 2 * row(cell) + row(cell + width);
}

// The local maxima of the smoothed votes. Of equal neighbours, the first in raster order wins.
KERNEL find_centres(const u32* votes, Size size, u32 min_votes, u32 band, List<Centre> centres) {
  constexpr i32 HALO = 2;
  const int2 place = thread_pixel(size);
  if (!Size{size.width - 2 * HALO, size.height - 2 * HALO}.contains(place.x - HALO, place.y - HALO)) return;
  const u32* cell = &votes[size.index(place.x, place.y)];
  const u32 own = smoothed(cell, size.width);
  if (own < min_votes) return;

  for (i32 dy = -1; dy <= 1; ++dy) {
    for (i32 dx = -1; dx <= 1; ++dx) {
      const i32 step = dy * size.width + dx;
      if (smoothed(cell + step, size.width) + (step < 0) > own) return;
    }
  }
  centres.push({place.x - REACH, place.y - REACH, band});
}
