// The cells in a closed surface that surface_cells.cu leaves.
#include "lloyd/any_cell.cuh"

WARP_KERNEL(1)
integrate_large_surface_cells(const __grid_constant__ Solid solid, const __grid_constant__ Sites sites,
                              const __grid_constant__ Work work, double* memory, u32 slots) {
  integrate_large<Body::SURFACE>(solid, sites, work, memory, slots);
}
