// A set of voxels as rows of 32-bit words, plane after plane. A run is a stretch of joined pixels inside one
// word; runs are numbered in raster order, and are the nodes of the union-find.
#pragma once

#include "common/ranked_set.cuh"
#include "regions/lattice.cuh"

// A block takes a tile, and a thread one word of it.
constexpr u32 TILE_COLUMNS = 8;
constexpr u32 TILE_ROWS = 32;
static_assert(TILE_COLUMNS * TILE_ROWS == BLOCK_THREADS);

// Where a word lies.
struct Place {
  u32 row, column;

  __device__ Place left() const { return {row, column - 1}; }
  __device__ Place right() const { return {row, column + 1}; }
  __device__ Place up() const { return {row - 1, column}; }
  __device__ Place down() const { return {row + 1, column}; }
};

// 32 pixels of a row. Bit 0 is the leftmost.
struct Word {
  u32 set, starts;

  // `joined_left` are the pixels that are joined to the one on their left.
  __device__ Word(u32 set, u32 joined_left) : set(set), starts(set & ~(joined_left & ~1u)) {}

  __device__ u32 run_count() const { return __popc(starts); }

  // The last bit of each run.
  __device__ u32 ends() const { return set & (starts >> 1 | ~(set >> 1)); }

  // Which of its runs holds a set bit.
  __device__ u32 run_at(u32 bit) const { return __popc(starts << (31 - bit)) - 1; }

  // Calls `visit(first_bit, length)` for each run.
  template <typename Visit>
  __device__ void for_each_run(Visit visit) const {
    for (u32 firsts = starts, lasts = ends(); firsts; firsts &= firsts - 1, lasts &= lasts - 1)
      visit(lowest_bit(firsts), lowest_bit(lasts) - lowest_bit(firsts) + 1);
  }
};

// The pixels of a word that are joined to each of their earlier neighbours. `Joins` in gpu/kernels.rs.
struct alignas(16) Joins {
  u32 left, up, up_left, up_right;
};

// `Packing` in gpu/components.rs: where the set's words are written, with each one's number of runs.
struct Packing {
  u32 *words, *run_counts;

  __device__ void store(u32 word, u32 set) const {
    words[word] = set;
    run_counts[word] = Word(set, set << 1).run_count();
  }

  // Stores the word in which each lane has the voxel at `place`. The whole warp calls it.
  __device__ void record(const Lattice& lattice, uint3 place, bool is_member) const {
    const u32 set = __ballot_sync(ALL_LANES, is_member), row = place.z * lattice.height + place.y;
    if (lane_index() == 0) store(row * ceil_div(lattice.width, 32u) + place.x / 32, set);
  }
};

// `RunsRef` in gpu/components.rs.
struct Runs {
  const u32* words;
  // Null unless only equal values join.
  const Joins* joins;
  const u32* first_runs;
  Lattice lattice;
  u32 rows, columns;

  __device__ u32 index(Place place) const { return place.row * columns + place.column; }

  // Zero outside the mask, which includes row and column -1.
  __device__ u32 set(Place place) const {
    return place.row < rows && place.column < columns ? words[index(place)] : 0;
  }

  // For each bit of the word, whether the voxel `dx` along the row is set.
  __device__ u32 shifted(Place place, int dx) const {
    if (dx < 0) return set(place) << 1 | set(place.left()) >> 31;
    return dx > 0 ? set(place) >> 1 | set(place.right()) << 31 : set(place);
  }

  __device__ Word word(Place place) const {
    const u32 own = set(place);
    return {own, joins && own ? joins[index(place)].left : own << 1};
  }

  // Which pixels have each neighbour of their own plane in the set.
  __device__ Joins contacts(Place place) const {
    const u32 own = set(place), below_top = place.row % lattice.height ? own : 0;
    return {own & shifted(place, -1), below_top & set(place.up()), below_top & shifted(place.up(), -1),
            below_top & shifted(place.up(), 1)};
  }

  __device__ Joins joins_of(Place place) const { return joins ? joins[index(place)] : contacts(place); }

  __device__ u32 first_run(Place place) const { return first_runs[index(place)]; }

  __device__ u32 run_of(u32 row, u32 x) const {
    const Place place{row, x / 32};
    return first_run(place) + word(place).run_at(x % 32);
  }

  // Calls `visit(voxel, row, x)` for each member. Each lane brings a word, and the warp takes those that
  // have members one at a time, with a lane for each voxel.
  template <typename Visit>
  __device__ void for_each_member(Visit visit) const {
    const u32 own = thread_index() < rows * columns ? words[thread_index()] : 0;
    for (u32 lanes = __ballot_sync(ALL_LANES, own); lanes; lanes &= lanes - 1) {
      if (!(__shfl_sync(ALL_LANES, own, lowest_bit(lanes)) >> lane_index() & 1)) continue;
      const u32 word = thread_index() - lane_index() + lowest_bit(lanes);
      const u32 row = word / columns, x = word % columns * 32 + lane_index();
      visit(row * lattice.width + x, row, x);
    }
  }

  __device__ Place tile_corner() const {
    const u32 tiles_across = ceil_div(columns, TILE_COLUMNS);
    return {blockIdx.x / tiles_across * TILE_ROWS, blockIdx.x % tiles_across * TILE_COLUMNS};
  }

  __device__ Place place_of_thread(u32 thread) const {
    const Place corner = tile_corner();
    return {corner.row + thread / TILE_COLUMNS, corner.column + thread % TILE_COLUMNS};
  }
};

// `ComponentsRef` in gpu/components.rs. They count from 0 in the order of their first voxels.
struct Components {
  Runs runs;
  // For each run, its component's first.
  const u32* parents;
  RankedSet roots;

  __device__ u32 at(u32 row, u32 x) const { return roots.rank(parents[runs.run_of(row, x)]); }
};
