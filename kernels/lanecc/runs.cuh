// The foreground as rows of 32-bit words. A run is a stretch of set bits inside one word; runs are
// numbered in raster order, and are the nodes of the union-find.
#pragma once

#include "common/grid.cuh"

// A block takes a tile, and a thread one word of it.
constexpr u32 TILE_COLUMNS = 8;
constexpr u32 TILE_ROWS = 32;
static_assert(TILE_COLUMNS * TILE_ROWS == BLOCK_THREADS);

// Where a word lies. Bit 0 is the leftmost pixel.
struct Place {
  u32 row, column;
};

// `RunsRef` in gpu/kernels.rs.
struct Runs {
  const u32* words;
  const u32* first_runs;
  u32 rows, columns;

  __device__ u32 index(Place place) const { return place.row * columns + place.column; }

  // Zero outside the mask, which includes row and column -1.
  __device__ u32 word(Place place) const {
    return place.row < rows && place.column < columns ? words[index(place)] : 0;
  }

  __device__ u32 first_run(Place place) const { return first_runs[index(place)]; }

  __device__ Place tile_corner() const {
    const u32 tiles_across = ceil_div(columns, TILE_COLUMNS);
    return {blockIdx.x / tiles_across * TILE_ROWS, blockIdx.x % tiles_across * TILE_COLUMNS};
  }

  __device__ Place place_of_thread(u32 thread) const {
    const Place corner = tile_corner();
    return {corner.row + thread / TILE_COLUMNS, corner.column + thread % TILE_COLUMNS};
  }
};

__device__ inline u32 run_starts(u32 word) { return word & ~(word << 1); }

__device__ inline u32 run_ends(u32 word) { return word & ~(word >> 1); }

__device__ inline u32 run_count(u32 word) { return __popc(run_starts(word)); }

// Which of a word's runs holds a set bit.
__device__ inline u32 run_at(u32 word, u32 bit) { return __popc(run_starts(word) << (31 - bit)) - 1; }
