// Votes along the edges' normals, and their peaks. A band's accumulator is its level, padded by REACH all
// round. It is never whole: a block gathers the votes for one square of it in shared memory.
#include "hough/constants.cuh"
#include "hough/edge.cuh"
#include "hough/outline.cuh"

// A peak depends on the votes this far from it.
constexpr i32 HALO = SURROUNDINGS + 1;
constexpr i32 SQUARE = 96;
// `VOTE_TILE` in `gpu/kernels.rs`.
constexpr i32 TILE = SQUARE - 2 * HALO;

// A warp loads a row of the pixels that can reach the square, then takes their few edges in turn, with a
// lane for each radius. `corner` is the square's, in the level.
__device__ void cast_votes(const EdgeMap& edges, Band band, int2 corner, u32* votes) {
  static_assert(REACH <= WARP_LANES, "a band has at most a radius a lane");
  constexpr i32 LOADS = (SQUARE + 2 * REACH) / WARP_LANES;
  const i32 first = -band.max_radius, end = SQUARE + band.max_radius, radius = band.min_radius + lane_index();

  for (i32 y = first + warp_in_block(); y < end; y += BLOCK_WARPS) {
    u32 words[LOADS];
#pragma unroll
    for (i32 load = 0; load < LOADS; ++load) {
      const i32 x = first + load * WARP_LANES + lane_index();
      words[load] = x < end ? edges.word(corner.x + x, corner.y + y) : 0;
    }
#pragma unroll
    for (i32 load = 0; load < LOADS; ++load) {
      for (u32 voters = __ballot_sync(ALL_LANES, words[load] != 0); voters != 0; voters &= voters - 1) {
        const i32 voter = lowest_bit(voters), x = first + load * WARP_LANES + voter;
        const Edge edge = Edge::unpack(__shfl_sync(ALL_LANES, words[load], voter));
        // In 1/256 pixel.
        const int2 place = {x * 256 + edge.shift().x, y * 256 + edge.shift().y};
        // A tie is rounded the way of the step, as it would be in a mirror.
        const auto reached = [&](i32 place, i32 step) { return (place + radius * step + 127 + (step > 0)) >> 8; };
#pragma unroll
        for (i32 way = -2; way <= 2; way += 4) {
          const int2 cell = {reached(place.x, way * edge.normal_x), reached(place.y, way * edge.normal_y)};
          if (radius <= band.max_radius && Size{SQUARE, SQUARE}.contains(cell.x, cell.y))
            atomicAdd(&votes[cell.y * SQUARE + cell.x], 1);
        }
      }
    }
  }
}

__device__ i32 smoothed_in_row(const u32* cell) { return cell[-1] + 2 * cell[0] + cell[1]; }

// A cell's votes under a 3x3 binomial filter.
__device__ i32 smoothed(const u32* cell) {
  return smoothed_in_row(cell - SQUARE) + 2 * smoothed_in_row(cell) + smoothed_in_row(cell + SQUARE);
}

// Whether the smoothed votes have a local maximum here, and this many more than the surroundings. Two equal
// neighbours both count, but no plateau.
__device__ bool is_peak(const u32* cell, i32 own, i32 min_votes) {
  const i32 steps[] = {1, SQUARE - 1, SQUARE, SQUARE + 1};
  i32 around = 0;
  for (const i32 step : steps) {
    const i32 a = smoothed(cell - step), b = smoothed(cell + step);
    if (own < max(a, b) || own == min(a, b)) return false;
    around += smoothed(cell - SURROUNDINGS * step) + smoothed(cell + SURROUNDINGS * step);
  }
  return 8 * (own - min_votes) >= around;
}

// The blocks take the tiles of one band after another.
KERNEL find_centres(Levels levels, const Band* bands, List<OfFrame<Centre>> centres) {
  __shared__ u32 votes[SQUARE * SQUARE];
  const EdgeMap* maps = levels.of_frame(own_frame());
  const Size tile = {TILE, TILE};
  const auto tiles = [&](u32 band) { return maps[bands[band].level].size.padded().in_tiles(tile).pixels(); };
  u32 own_band = 0, index = blockIdx.x;
  for (; index >= tiles(own_band); ++own_band) index -= tiles(own_band);
  const Band band = bands[own_band];
  const EdgeMap edges = maps[band.level];
  const Size padded = edges.size.padded();
  const int2 corner = tile_corner(padded, tile, index);

  for (u32 cell = threadIdx.x; cell < SQUARE * SQUARE; cell += BLOCK_THREADS) votes[cell] = 0;
  __syncthreads();
  cast_votes(edges, band, {corner.x - REACH - HALO, corner.y - REACH - HALO}, votes);
  __syncthreads();

  // A thread walks down a column, so that it smooths each row once.
  constexpr i32 WARP_ROWS = TILE / BLOCK_WARPS;
  static_assert(TILE % BLOCK_WARPS == 0, "the warps share the rows evenly");
  const Size inner = {padded.width - 2 * HALO, padded.height - 2 * HALO};
  const i32 top = warp_in_block() * WARP_ROWS;
  for (i32 column = lane_index(); column < TILE; column += WARP_LANES) {
    const u32* cell = &votes[(HALO + top) * SQUARE + HALO + column];
    i32 above = smoothed_in_row(cell - SQUARE), middle = smoothed_in_row(cell);
    for (i32 row = top; row < top + WARP_ROWS; ++row, cell += SQUARE) {
      const i32 below = smoothed_in_row(cell + SQUARE), own = above + 2 * middle + below;
      const i32 x = corner.x + column, y = corner.y + row;
      if (own >= band.min_votes && inner.contains(x - HALO, y - HALO) && is_peak(cell, own, band.min_votes))
        centres.push({{x - REACH, y - REACH, own_band}, own_frame()});
      above = middle, middle = below;
    }
  }
}
