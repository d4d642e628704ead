// A lattice in tiles, a block each, in which a thread takes a short column along y.
#pragma once

#include "regions/lattice.cuh"

// `COLUMN_ROWS` in gpu/mod.rs.
constexpr u32 COLUMN_ROWS = 32;

// In a volume each warp takes a plane, so that a tile is compact: it meets few regions, and most of its
// voxels' neighbours are its own.
struct Tile {
  uint3 corner;
  u32 width;

  __device__ explicit Tile(const Lattice& lattice) {
    const u32 planes = lattice.depth >= BLOCK_WARPS ? BLOCK_WARPS : 1;
    width = BLOCK_THREADS / planes;
    const u32 across = ceil_div(lattice.width, width), down = ceil_div(lattice.height, COLUMN_ROWS);
    corner = {blockIdx.x % across * width, blockIdx.x / across % down * COLUMN_ROWS,
              blockIdx.x / across / down * planes};
  }
};

// This thread's voxels. A warp's columns stand side by side, from an x that is a multiple of 32.
struct Column {
  uint3 top, top_in_tile;
  // The same in all lanes, and 0 if none is inside the lattice.
  u32 rows;
  bool is_inside;
  u32 first, stride;

  __device__ explicit Column(const Lattice& lattice) : stride(lattice.width) {
    const Tile tile(lattice);
    top_in_tile = {threadIdx.x % tile.width, 0, threadIdx.x / tile.width};
    top = {tile.corner.x + top_in_tile.x, tile.corner.y, tile.corner.z + top_in_tile.z};
    const bool has_rows = top.x - lane_index() < lattice.width && top.z < lattice.depth;
    rows = has_rows ? min(COLUMN_ROWS, lattice.height - top.y) : 0;
    is_inside = has_rows && top.x < lattice.width;
    first = (top.z * lattice.height + top.y) * lattice.width + top.x;
  }

  __device__ u32 voxel(u32 row) const { return first + row * stride; }

  __device__ uint3 place(u32 row) const { return {top.x, top.y + row, top.z}; }

  __device__ uint3 place_in_tile(u32 row) const { return {top_in_tile.x, row, top_in_tile.z}; }

  // Asks for the warp's part of an array, all rows at once, so that none waits for the memory in its turn.
  template <typename T>
  __device__ void prefetch(const T* array) const {
    if (lane_index() >= rows) return;
    asm volatile("prefetch.global.L2 [%0];" ::"l"(array + (voxel(lane_index()) - lane_index())));
  }
};
