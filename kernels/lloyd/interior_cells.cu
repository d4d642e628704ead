// The cells in a box, or wholly inside the solid, by a small kernel that leaves the others to any_cell.cuh.
#include "lloyd/work.cuh"

// A random cell has 27 vertices, and needs some more slots on the way.
constexpr u32 SHARED_SLOTS = 96;

// For each leaf of sites, a distance from its box that lies wholly inside the solid, or 0. It spares
// most cells a search of their own. A warp a leaf.
KERNEL find_clearances(const __grid_constant__ Solid solid, const __grid_constant__ Sites sites, u32 leaves,
                       double* clearances) {
  const u64 leaf = thread_index() / WARP_LANES;
  if (leaf >= leaves) return;
  const Bounds box = sites.tree.boxes[leaf];
  const bool is_clear = solid.encloses_around(box, box.size() / 2);
  if (lane_index() == 0) clearances[leaf] = is_clear ? box.size() / 2 : 0;
}

// `clearances` may be null.
WARP_KERNEL(20)
integrate_interior_cells(const __grid_constant__ Solid solid, const __grid_constant__ Sites sites,
                         const __grid_constant__ Work work, const double* clearances) {
  alignas(16) __shared__ double memory[SHARED_SLOTS * Polyhedron<true>::SLOT_DOUBLES];
  const u32 task = work.task(blockIdx.x);
  const Cell cell(sites, task, memory, SHARED_SLOTS, candidates);
  Integrals sums{};
  if (cell.outcome != Cut::LEFT_NOTHING) {
    if (cell.outcome == Cut::OVERFLOWED || cell.is_uncertain()) return work.left.add(task);
    const bool is_clear =
        solid.body == Body::BOX || (clearances && cell.radius < clearances[task / WARP_LANES]);
    if (!is_clear && !solid.encloses(cell.origin, bounds_of(cell))) return work.left.add(task);
    const Faces faces(cell.shape);
    if (faces.overflow(cell.shape)) return work.left.add(task);
    const double on_sides = work.survey.take(cell, faces, nullptr, 0);
    sums = integrate_whole(cell.shape);
    sums.boundary_area = on_sides;
  }
  work.finish(task, cell.centre(), sums);
}
