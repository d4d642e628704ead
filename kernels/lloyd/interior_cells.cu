// The cells that lie wholly inside the solid, by a small kernel that leaves the others to cells.cu.
#include "lloyd/work.cuh"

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
