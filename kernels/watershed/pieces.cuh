// The connected pieces of a set of voxels, and which of them are sealed. Node 0 of the union-find is
// the outside, which a piece that leaks joins; a member's node is its rank plus one.
#pragma once

#include "common/ranked_set.cuh"
#include "common/union_find.cuh"
#include "watershed/lattice.cuh"

constexpr u32 OUTSIDE = 0;

// `PiecesRef` in gpu/kernels.rs.
struct Pieces {
  RankedSet members;
  u32* parents;

  __device__ u32 node(u32 voxel) const { return members.rank(voxel) + 1; }

  __device__ void leak(u32 voxel) const { unite(parents, OUTSIDE, node(voxel)); }

  // Once `find_sealed` has run: the node of the first voxel of a sealed piece, or else OUTSIDE.
  __device__ u32 sealed_root(u32 voxel) const {
    return members.contains(voxel) ? parents[node(voxel)] : OUTSIDE;
  }
};
