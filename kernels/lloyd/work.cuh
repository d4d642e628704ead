// The tasks of the kernels that integrate over cells, and the way to do any.
#pragma once

#include "lloyd/shadows.cuh"

// For the cell, a piece of it and its walls: `SLOT_DOUBLES` in gpu/kernels.rs.
constexpr u32 SLOT_DOUBLES = Polyhedron<true>::SLOT_DOUBLES + Piece::SLOT_DOUBLES + Outline::SLOT_DOUBLES;
static_assert(SLOT_DOUBLES == 18);

// `LeftoversRef` in gpu/kernels.rs: the tasks that are left for another launch, in any order.
struct Leftovers {
  u32 *tasks, *count;

  // The whole warp calls it.
  __device__ void add(u32 task) const {
    if (lane_index() == 0) tasks[atomicAdd(count, 1)] = task;
  }
};

// `WorkRef` in gpu/kernels.rs. Task `rank * shares + share` is one share of one cell's tets or triangles.
struct Work {
  // The tasks to do, or null for all in order.
  const u32* tasks;
  u32 task_count, shares;
  // The integrals of each task.
  Integrals* parts;
  Leftovers left;
  Survey survey;

  __device__ u32 task(u32 item) const { return tasks ? tasks[item] : item; }

  __device__ void finish(u32 task, Vec centre, const Integrals& lane_sums) const {
    const Integrals sums = lane_sums.summed_over_warp().about(centre);
    if (lane_index() == 0) parts[task] = sums;
  }
};

__shared__ Candidates candidates;

// Any cell that fits in so many slots.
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
    const bool fits = solid.body == Body::TETS
                          ? add_tets(sums, solid, outline, piece, share, work.shares, is_surveyed)
                          : Shadows{outline, piece, sums, is_surveyed}.add(solid, share, work.shares);
    if (!fits) return work.left.add(task);
    inside = outline.inside;
  }
  if (solid.body == Body::BOX || (is_surveyed && from_lane(warp_sum(sums.volume), 0) > 0))
    sums.boundary_area += work.survey.take(cell, faces, inside, warp_sum(sums.boundary_area));
  work.finish(task, cell.centre(), sums);
}
