// Row prefix sums of the moments in a visit's window.
#pragma once
#include "evolve/gallery.cuh"

constexpr u32 CELL_PARTS = 3;
constexpr u32 PART_MOMENTS = MOMENTS / CELL_PARTS;

// The sums of the moments left of a pixel boundary, three to each 16-byte load.
struct Cell {
  int4 parts[CELL_PARTS];
};

// Each visit of a round has room for the whole frame, and packs its window at the start of it.
struct Table {
  Cell* cells;
  Rect window;

  __device__ Table(Cell* tables, const Gallery& gallery, const Round& round, u32 number, Rect window)
      : cells(tables + u64(blockIdx.y * round.visits + number) * gallery.cells_a_table), window(window) {}

  __device__ Cell* at(i32 row, i32 column) const {
    return cells + ((row - window.top) * (window.width() + 1) + column - window.left);
  }
};
