// Joins the touching runs of each plane: inside each tile in shared memory, then across the tiles' borders.
#include "common/ranked_set.cuh"
#include "common/union_find.cuh"
#include "regions/runs.cuh"

// The joins of a word that no others imply.
__device__ Joins needed_joins(const Runs& runs, Place place, bool diagonals) {
  const Joins all = runs.joins_of(place);
  // Four joined pixels need three links. Across a word's border, a tile's top row drops the one
  // upwards, and the other rows the one leftwards.
  const u32 square = all.left & all.up & all.up_left;
  const bool is_top = place.row % TILE_ROWS == 0;
  const u32 open_above = diagonals ? ~all.up : 0;
  return {all.left & 1 & ~(is_top ? 0 : square), all.up & ~(is_top ? square : square & ~1u),
          all.up_left & open_above & ~all.left, all.up_right & open_above & ~(all.left >> 1)};
}

// Those of a word's joins that lead out of its tile.
__device__ Joins leaving_joins(Joins joins, Place place) {
  const u32 top = place.row % TILE_ROWS == 0 ? ~0u : 0;
  const u32 left = place.column % TILE_COLUMNS == 0, right = place.right().column % TILE_COLUMNS == 0;
  return {joins.left & left, joins.up & top, joins.up_left & (top | left),
          joins.up_right & (top | right << 31)};
}

// Calls `link(run, other_place, other_run)` for each join. Runs are counted within their words.
template <typename Link>
__device__ void for_each_link(const Runs& runs, Place place, Word word, Joins joins, Link link) {
  const auto link_beside = [&](u32 bit, Place other) {
    link(word.run_at(bit), other, bit ? 0 : runs.word(other).run_count() - 1);
  };
  if (joins.left) link_beside(0, place.left());
  if (joins.up_left & 1) link_beside(0, place.up().left());
  if (joins.up_right >> 31) link_beside(31, place.up().right());

  // A pixel between two runs above has both diagonals, and no other pixel has two joins upwards.
  const Word above = runs.word(place.up());
  for (u32 ups = joins.up, lefts = joins.up_left & ~1u, rights = joins.up_right & ~0u >> 1;
       ups | lefts | rights;) {
    const u32 bit = lowest_bit(ups | lefts | rights), own = 1u << bit;
    const u32 other = ups & own ? bit : lefts & own ? bit - 1 : bit + 1;
    rights &= ~(own & ~lefts), lefts &= ~own, ups &= ~own;
    link(word.run_at(bit), place.up(), above.run_at(other));
  }
}

// Gives each run the first run of its piece of the tile as its parent. As in Komura's method, most
// links are plain stores, and only the others need atomics. A word has at most WORD_RUNS runs.
template <u32 WORD_RUNS>
__device__ void connect_in_tile(const Runs& runs, bool diagonals, u32* parents) {
  // One more keeps the threads' nodes in different banks.
  constexpr u32 THREAD_NODES = WORD_RUNS + 1;
  __shared__ struct {
    u32 parents[BLOCK_THREADS * THREAD_NODES];
    u32 first_runs[BLOCK_THREADS];
  } tile;
  const auto node = [](Place place, u32 run) {
    return (place.row % TILE_ROWS * TILE_COLUMNS + place.column % TILE_COLUMNS) * THREAD_NODES + run;
  };

  const Place place = runs.place_of_thread(threadIdx.x);
  const Word word = runs.word(place);
  const u32 first = threadIdx.x * THREAD_NODES, end = first + word.run_count();
  Joins joins{};
  if (word.set) {
    tile.first_runs[threadIdx.x] = runs.first_run(place);
    const Joins needed = needed_joins(runs, place, diagonals), leaving = leaving_joins(needed, place);
    joins = {needed.left ^ leaving.left, needed.up ^ leaving.up, needed.up_left ^ leaving.up_left,
             needed.up_right ^ leaving.up_right};
  }

  // Each run hangs from the first one above that it is joined to.
  const Word above = runs.word(place.up());
  u32 own = first;
  word.for_each_run([&](u32 first_bit, u32 length) {
    const u32 pixels = ~0u >> (32 - length) << first_bit;
    const u32 ups = joins.up & pixels, lefts = joins.up_left & pixels & ~1u;
    const u32 rights = joins.up_right & pixels & ~0u >> 1, any = ups ? ups : lefts ? lefts : rights;
    const u32 taken = any & -any, other = ups ? taken : lefts ? taken >> 1 : taken << 1;
    joins.up ^= ups ? taken : 0, joins.up_left ^= !ups && lefts ? taken : 0;
    joins.up_right ^= !ups && !lefts ? taken : 0;
    tile.parents[own] = any ? node(place.up(), above.run_at(lowest_bit(other))) : own;
    ++own;
  });
  __syncthreads();
  // From here on racecheck reports the races on `tile.parents` that union_find.cuh is built to bear.
  for (own = first; own < end; ++own) flatten(tile.parents, own);
  __syncthreads();

  for_each_link(runs, place, word, joins, [&](u32 run, Place other, u32 other_run) {
    unite(tile.parents, first + run, node(other, other_run));
  });
  __syncthreads();

  for (own = first; own < end; ++own) {
    const u32 root = flatten(tile.parents, own);
    parents[tile.first_runs[threadIdx.x] + own - first] =
        tile.first_runs[root / THREAD_NODES] + root % THREAD_NODES;
  }
}

KERNEL connect_in_tiles(Runs runs, u32 diagonals, u32* parents) {
  connect_in_tile<16>(runs, diagonals, parents);
}

KERNEL connect_values_in_tiles(Runs runs, u32 diagonals, u32* parents) {
  connect_in_tile<32>(runs, diagonals, parents);
}

// `BORDER_THREADS` in gpu/kernels.rs: a warp for the tile's top row, where a word has many links and so
// several lanes, and one for each of its sides.
constexpr u32 BORDER_THREADS = 3 * WARP_LANES;
constexpr u32 TOP_WORD_LANES = WARP_LANES / TILE_COLUMNS;
static_assert(TILE_ROWS == WARP_LANES);

extern "C" __global__ __launch_bounds__(BORDER_THREADS) void connect_across_tiles(Runs runs, u32 diagonals,
                                                                                  u32* parents) {
  const bool is_top = warp_in_block() == 0;
  const u32 side = warp_in_block() == 1 ? 0 : TILE_COLUMNS - 1;
  const Place place =
      runs.place_of_thread(is_top ? lane_index() / TOP_WORD_LANES : lane_index() * TILE_COLUMNS + side);
  const Word word = runs.word(place);
  if (!word.set || (!is_top && lane_index() == 0)) return;

  constexpr u32 LANE_PIXELS = 32 / TOP_WORD_LANES;
  const u32 share = is_top ? bits_below(LANE_PIXELS) << lane_index() % TOP_WORD_LANES * LANE_PIXELS : ~0u;
  const Joins all = leaving_joins(needed_joins(runs, place, diagonals), place);
  const Joins joins{all.left & share, all.up & share, all.up_left & share, all.up_right & share};
  for_each_link(runs, place, word, joins, [&](u32 run, Place other, u32 other_run) {
    unite(parents, runs.first_run(place) + run, runs.first_run(other) + other_run);
  });
}

// Points each run at its component's first run, and records those first runs.
KERNEL find_roots(u32* parents, u32 run_count, RankedSet roots) {
  if (warp_is_past(run_count)) return;
  const u64 run = thread_index();
  roots.record(run, run < run_count && flatten_through_cache(parents, run) == run);
}
