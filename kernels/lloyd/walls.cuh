// What a survey records of each cell, as in survey.rs.
#pragma once

#include "common/grid.cuh"

// Faces of 3 to 7 edges, and of more.
constexpr u32 FACE_KINDS = 6;

struct alignas(16) Census {
  double surface_area;
  u64 first_wall;
  u32 wall_count, is_cut;
  u32 index[FACE_KINDS];
};

struct alignas(16) Wall {
  u32 neighbor, image;
  double size;
};
