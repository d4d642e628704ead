// The tasks of the kernels that integrate over cells, and the one way to do a cell that tets cut.
#pragma once

#include "lloyd/clip.cuh"

// A block is one warp, so a slow cell holds no other's memory, and the compiler knows that all lanes
// have the same task. That many blocks should fit on a multiprocessor.
#define CELL_KERNEL(blocks) extern "C" __global__ __launch_bounds__(WARP_LANES, blocks) void

// The vertex slots of a polyhedron in shared memory. A random cell has 27 vertices.
constexpr u32 SHARED_SLOTS = 96;

// For the cell, a piece of it and its walls: `SLOT_DOUBLES` in gpu/kernels.rs.
constexpr u32 SLOT_DOUBLES = Polyhedron<true>::SLOT_DOUBLES + Piece::SLOT_DOUBLES + Outline::SLOT_DOUBLES;
static_assert(SLOT_DOUBLES == 16);

// `WorkRef` in gpu/kernels.rs. Task `rank * shares + share` is one share of one cell's tets.
struct Work {
  // The tasks to do, or null for all in order.
  const u32* tasks;
  u32 task_count, shares;
  // The integrals of each task.
  Integrals* parts;
  // The tasks that are left for the next launch, in any order.
  u32 *left, *left_count;

  __device__ void finish(u32 task, Vec centre, const Integrals& lane_sums) const {
    const Integrals sums = lane_sums.summed_over_warp().about(centre);
    if (lane_index() == 0) parts[task] = sums;
  }

  __device__ void leave(u32 task) const {
    if (lane_index() == 0) left[atomicAdd(left_count, 1)] = task;
  }
};

__shared__ Candidates candidates;

__device__ __forceinline__ void integrate_clipped(const Solid& solid, const Sites& sites, const Work& work,
                                                  u32 item, double* memory, u32 slots) {
  const u32 task = work.tasks ? work.tasks[item] : item;
  Cell<true> cell(sites, solid.bounds, task / work.shares, memory, slots, candidates);
  cell.certify();
  Integrals sums{};
  if (cell.outcome == Cut::OVERFLOWED) return work.leave(task);
  if (cell.outcome != Cut::LEFT_NOTHING) {
    double* const for_piece = memory + u64(slots) * Polyhedron<true>::SLOT_DOUBLES;
    Piece piece(for_piece, slots);
    const Outline outline(cell, bounds_of(cell), for_piece + u64(slots) * Piece::SLOT_DOUBLES);
    if (!add_clipped(sums, solid, outline, piece, task % work.shares, work.shares)) return work.leave(task);
  }
  work.finish(task, cell.centre(), sums);
}
