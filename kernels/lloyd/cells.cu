// The integrals over every site's cell, a warp a cell. A small kernel does the interior ones and hands
// the others to one that cuts them with tets; what is too large for shared memory goes on to global.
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

// This lane's share. Most cells come here, so it is `Integrals::add_simplex` with a density of 1 and a
// corner at 0, and with the constant factors left to the end.
__device__ Integrals integrate_whole(const Polyhedron<false>& shape) {
  const Vec apex = shape.first_vertex();
  double volume = 0, energy = 0;
  Vec moment{};
  shape.for_each_triangle([&](Vec a, Vec b, Vec c) {
    a = a - apex, b = b - apex, c = c - apex;
    const double determinant = dot(cross(a, b), c);
    const Vec sum = a + b + c;
    volume += determinant;
    moment = moment + sum * determinant;
    energy = fma(squared(sum) + squared(a) + squared(b) + squared(c), determinant, energy);
  });
  volume *= 1.0 / 6;
  return Integrals{volume, volume, moment * (1.0 / 24), energy * (1.0 / 120)}.about(apex * -1);
}

// For each leaf of sites, a distance from its box that lies wholly inside the solid, or 0. It spares
// most cells a search of their own. A warp a leaf.
KERNEL find_clearances(const __grid_constant__ Solid solid, const __grid_constant__ Sites sites, u32 leaves,
                       double* clearances) {
  const u64 leaf = thread_index() / WARP_LANES;
  if (leaf >= leaves) return;
  const Bounds box = sites.tree.boxes[leaf];
  const double clearance = box.size() / 2;
  const bool is_clear = solid.encloses(box.low, box.relative_to(box.low).grown(clearance * (1 + CLEARANCE)));
  if (lane_index() == 0) clearances[leaf] = is_clear ? clearance : 0;
}

CELL_KERNEL(24)
integrate_interior_cells(const __grid_constant__ Solid solid, const __grid_constant__ Sites sites,
                         const __grid_constant__ Work work, const double* clearances) {
  alignas(16) __shared__ double memory[SHARED_SLOTS * Polyhedron<false>::SLOT_DOUBLES];
  const u32 task = blockIdx.x;
  const Cell<false> cell(sites, solid.bounds, task, memory, SHARED_SLOTS, candidates);
  Integrals sums{};
  if (cell.outcome != Cut::LEFT_NOTHING) {
    if (cell.outcome == Cut::OVERFLOWED || cell.is_uncertain()) return work.leave(task);
    if (cell.radius >= clearances[task / WARP_LANES] && !solid.encloses(cell.origin, bounds_of(cell)))
      return work.leave(task);
    sums = integrate_whole(cell.shape);
  }
  work.finish(task, cell.centre(), sums);
}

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

CELL_KERNEL(16)
integrate_clipped_cells(const __grid_constant__ Solid solid, const __grid_constant__ Sites sites,
                        const __grid_constant__ Work work) {
  alignas(16) __shared__ double memory[SHARED_SLOTS * SLOT_DOUBLES];
  integrate_clipped(solid, sites, work, blockIdx.x, memory, SHARED_SLOTS);
}

// `memory` has `slots` slots for each block, and the blocks take turns at the tasks.
CELL_KERNEL(1)
integrate_large_cells(const __grid_constant__ Solid solid, const __grid_constant__ Sites sites,
                      const __grid_constant__ Work work, double* memory, u32 slots) {
  for (u32 item = blockIdx.x; item < work.task_count; item += gridDim.x) {
    integrate_clipped(solid, sites, work, item, memory + u64(blockIdx.x) * slots * SLOT_DOUBLES, slots);
    __syncwarp();
  }
}

// Sums each cell's shares, and puts the cells back in the order of the input.
KERNEL gather_cells(const Integrals* parts, const u32* indices, u32 count, u32 shares, Integrals* cells) {
  const u64 rank = thread_index();
  if (rank >= count) return;
  Integrals sums{};
  for (u32 share = 0; share < shares; ++share) sums = sums.plus(parts[rank * shares + share]);
  cells[indices[rank]] = sums;
}
