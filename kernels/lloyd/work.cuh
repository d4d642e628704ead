// The tasks of the kernels that integrate over cells, and the two ways to do one.
#pragma once

#include "lloyd/shadows.cuh"

// For the cell, a piece of it and its walls: `SLOT_DOUBLES` in gpu/kernels.rs.
constexpr u32 SLOT_DOUBLES = Polyhedron<true>::SLOT_DOUBLES + Piece::SLOT_DOUBLES + Outline::SLOT_DOUBLES;
static_assert(SLOT_DOUBLES == 18);

// `WorkRef` in gpu/kernels.rs. Task `rank * shares + share` is one share of one cell's tets or triangles.
struct Work {
  // The tasks to do, or null for all in order.
  const u32* tasks;
  u32 task_count, shares;
  // The integrals of each task.
  Integrals* parts;
  // The tasks that are left for the next launch, in any order.
  u32 *left, *left_count;
  Survey survey;

  __device__ void finish(u32 task, Vec centre, const Integrals& lane_sums) const {
    const Integrals sums = lane_sums.summed_over_warp().about(centre);
    if (lane_index() == 0) parts[task] = sums;
  }

  __device__ void leave(u32 task) const {
    if (lane_index() == 0) left[atomicAdd(left_count, 1)] = task;
  }
};

__shared__ Candidates candidates;

// A cell that is plain to build and that no tet or triangle cuts; any other is left. Without NAMED the solid
// must be a mesh, with no weights and no survey. A random cell has 27 vertices, and needs some more slots on
// the way.
template <bool NAMED, u32 SLOTS>
__device__ __forceinline__ void integrate_interior(const Solid& solid, const Sites& sites, const Work& work,
                                                   const double* clearances) {
  alignas(16) __shared__ double memory[SLOTS * Polyhedron<NAMED>::SLOT_DOUBLES];
  const u32 task = blockIdx.x;
  const Cell<NAMED> cell(sites, task, memory, SLOTS, candidates);
  Integrals sums{};
  if (cell.outcome != Cut::LEFT_NOTHING) {
    if (cell.outcome == Cut::OVERFLOWED || cell.is_uncertain()) return work.leave(task);
    if (!(NAMED && solid.body == Body::BOX) && cell.radius >= clearances[task / WARP_LANES] &&
        !solid.encloses(cell.origin, bounds_of(cell)))
      return work.leave(task);
    double on_sides = 0;
    if constexpr (NAMED) {
      const Faces faces(cell.shape);
      if (faces.overflow(cell.shape)) return work.leave(task);
      on_sides = work.survey.take(cell, faces, nullptr, 0);
    }
    sums = integrate_whole(cell.shape);
    sums.boundary_area = on_sides;
  }
  work.finish(task, cell.centre(), sums);
}

// Any cell that fits in so many slots.
__device__ __forceinline__ void integrate_any(const Solid& solid, const Sites& sites, const Work& work,
                                              u32 item, double* memory, u32 slots) {
  const u32 task = work.tasks ? work.tasks[item] : item;
  Cell<true> cell(sites, task / work.shares, memory, slots, candidates);
  cell.certify();
  if (cell.outcome == Cut::OVERFLOWED) return work.leave(task);
  if (cell.outcome == Cut::LEFT_NOTHING) return work.finish(task, cell.centre(), {});
  const Faces faces(cell.shape);
  if (faces.overflow(cell.shape)) return work.leave(task);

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
    const bool fits = solid.body == Body::TETS
                          ? add_tets(sums, solid, outline, piece, share, work.shares, is_surveyed)
                          : Shadows{outline, piece, sums, is_surveyed}.add(solid, share, work.shares);
    if (!fits) return work.leave(task);
    inside = outline.inside;
  }
  if (solid.body == Body::BOX || (is_surveyed && from_lane(warp_sum(sums.volume), 0) > 0))
    sums.boundary_area += work.survey.take(cell, faces, inside, warp_sum(sums.boundary_area));
  work.finish(task, cell.centre(), sums);
}
