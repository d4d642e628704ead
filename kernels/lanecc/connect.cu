// Joins touching runs: inside each tile in shared memory, then across the tiles' borders.
#include "common/ranked_set.cuh"
#include "common/union_find.cuh"
#include "lanecc/runs.cuh"

// A word has at most 16 runs. One more keeps the threads' nodes in different banks.
constexpr u32 THREAD_NODES = 17;

// Calls `link(run, other_place, other_run)` where a run of this word touches one to the left or above.
// Runs are counted within their words.
template <typename Link>
__device__ void for_each_link(const Runs& runs, Place place, u32 word, bool diagonals, Link link) {
  const Place left{place.row, place.column - 1}, up{place.row - 1, place.column};
  const u32 left_word = runs.word(left), up_word = runs.word(up);
  const auto link_up = [&](u32 bits, int step) {
    for (; bits; bits &= bits - 1)
      link(run_at(word, lowest_bit(bits)), up, run_at(up_word, lowest_bit(bits) + step));
  };

  if (word & left_word >> 31) link(0, left, run_at(left_word, 31));
  link_up(run_starts(word & up_word), 0);
  if (!diagonals) return;

  // A diagonal matters only where neither pixel beside it makes the link.
  const u32 open_above = word & ~up_word;
  link_up(run_starts(word) & open_above & up_word << 1, -1);
  link_up(run_ends(word) & open_above & up_word >> 1, +1);
  const Place up_left{up.row, up.column - 1}, up_right{up.row, up.column + 1};
  if (open_above & 1 && runs.word(up_left) >> 31) link(0, up_left, run_at(runs.word(up_left), 31));
  if (open_above >> 31 && runs.word(up_right) & 1) link(run_at(word, 31), up_right, 0);
}

__device__ bool in_same_tile(Place a, Place b) {
  return a.row / TILE_ROWS == b.row / TILE_ROWS && a.column / TILE_COLUMNS == b.column / TILE_COLUMNS;
}

__device__ u32 tile_node(Place place, u32 run) {
  return (place.row % TILE_ROWS * TILE_COLUMNS + place.column % TILE_COLUMNS) * THREAD_NODES + run;
}

// Gives each run the first run of its piece of the tile as its parent.
KERNEL connect_in_tiles(Runs runs, u32 diagonals, u32* parents) {
  __shared__ struct {
    u32 parents[BLOCK_THREADS * THREAD_NODES];
    u32 first_runs[BLOCK_THREADS];
  } tile;

  const Place place = runs.place_of_thread(threadIdx.x);
  const u32 word = runs.word(place), count = run_count(word);
  if (word) tile.first_runs[threadIdx.x] = runs.first_run(place);
  for (u32 run = 0; run < count; ++run) tile.parents[tile_node(place, run)] = tile_node(place, run);
  __syncthreads();

  if (word) {
    for_each_link(runs, place, word, diagonals, [&](u32 run, Place other, u32 other_run) {
      if (in_same_tile(place, other)) unite(tile.parents, tile_node(place, run), tile_node(other, other_run));
    });
  }
  __syncthreads();

  for (u32 run = 0; run < count; ++run) {
    const u32 root = find_and_shorten(tile.parents, tile_node(place, run));
    parents[tile.first_runs[threadIdx.x] + run] = tile.first_runs[root / THREAD_NODES] + root % THREAD_NODES;
  }
}

KERNEL connect_across_tiles(Runs runs, u32 diagonals, u32* parents) {
  const Place place = runs.place_of_thread(threadIdx.x);
  const bool on_border = place.row % TILE_ROWS == 0 || (place.column + 1) % TILE_COLUMNS < 2;
  const u32 word = on_border ? runs.word(place) : 0;
  if (!word) return;
  for_each_link(runs, place, word, diagonals, [&](u32 run, Place other, u32 other_run) {
    if (!in_same_tile(place, other))
      unite(parents, runs.first_run(place) + run, runs.first_run(other) + other_run);
  });
}

// Points each run at its component's first run, and records those first runs.
KERNEL find_roots(u32* parents, u32 run_count, RankedSet roots) {
  if (warp_is_past(run_count)) return;
  const u64 run = thread_index();
  roots.record(run, run < run_count && find_and_shorten(parents, run) == run);
}
