// The cells that tets or triangles cut or that reach far, a warp a cell.
//
// Each kernel made of this is a module of its own. The driver then compiles them side by side, and each in
// a third of the time that one for all bodies takes.
#pragma once

#include "lloyd/shadows.cuh"
#include "lloyd/work.cuh"

// For the cell, a piece of it and its walls: `SLOT_DOUBLES` in gpu/kernels.rs.
constexpr u32 SLOT_DOUBLES = Polyhedron<true>::SLOT_DOUBLES + Piece::SLOT_DOUBLES + Outline::SLOT_DOUBLES;
static_assert(SLOT_DOUBLES == 18);

// A cell that fits in so many slots, in a box or in a solid of this body.
template <Body BODY>
__device__ __forceinline__ void integrate_any(const Solid& solid, const Sites& sites, const Work& work,
                                              u32 item, double* memory, u32 slots) {
  const u32 task = work.task(item);
  Cell cell(sites, task / work.shares, memory, slots, candidates);
  cell.certify();
  if (cell.outcome == Cut::OVERFLOWED) return work.left.add(task);
  if (cell.outcome == Cut::LEFT_NOTHING) return work.finish(task, cell.centre(), {});
  const Faces faces(cell.shape);
  if (faces.overflow(cell.shape)) return work.left.add(task);

  Integrals sums{};
  const double* inside = nullptr;
  const bool is_surveyed = work.survey.detail != Detail::NONE;
  if (solid.body == Body::BOX) {
    sums = integrate_whole(cell.shape);
  } else {
    double* const for_piece = memory + u64(slots) * Polyhedron<true>::SLOT_DOUBLES;
    Piece piece(for_piece, slots);
    const Outline outline(cell, faces, for_piece + u64(slots) * Piece::SLOT_DOUBLES);
    const u32 share = task % work.shares;
    const bool fits = BODY == Body::TETS
                          ? add_tets(sums, solid, outline, piece, share, work.shares, is_surveyed)
                          : Shadows{outline, piece, sums, is_surveyed}.add(solid, share, work.shares);
    if (!fits) return work.left.add(task);
    inside = outline.inside;
  }
  if (solid.body == Body::BOX || (is_surveyed && from_lane(warp_sum(sums.volume), 0) > 0))
    sums.boundary_area += work.survey.take(cell, faces, inside, warp_sum(sums.boundary_area));
  work.finish(task, cell.centre(), sums);
}

// A block a task. It leaves what is too large for shared memory.
template <Body BODY>
__device__ __forceinline__ void integrate_small(const Solid& solid, const Sites& sites, const Work& work) {
  constexpr u32 SLOTS = 88;
  alignas(16) __shared__ double memory[SLOTS * SLOT_DOUBLES];
  integrate_any<BODY>(solid, sites, work, blockIdx.x, memory, SLOTS);
}

// `memory` has `slots` slots for each block, and the blocks take turns at the tasks.
template <Body BODY>
__device__ __forceinline__ void integrate_large(const Solid& solid, const Sites& sites, const Work& work,
                                                double* memory, u32 slots) {
  for (u32 item = blockIdx.x; item < work.task_count; item += gridDim.x) {
    integrate_any<BODY>(solid, sites, work, item, memory + u64(blockIdx.x) * slots * SLOT_DOUBLES, slots);
    __syncwarp();
  }
}
