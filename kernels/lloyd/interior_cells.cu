// The cells that lie wholly inside the solid, by a small kernel that leaves the others to cells.cu.
#include "lloyd/work.cuh"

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

WARP_KERNEL(32)
integrate_interior_cells(const __grid_constant__ Solid solid, const __grid_constant__ Sites sites,
                         const __grid_constant__ Work work, const double* clearances) {
  integrate_interior<false, 64>(solid, sites, work, clearances);
}
