// The cells in a closed surface that fit in shared memory.
#include "lloyd/any_cell.cuh"

WARP_KERNEL(16)
integrate_surface_cells(const __grid_constant__ Solid solid, const __grid_constant__ Sites sites,
                        const __grid_constant__ Work work) {
  integrate_small<Body::SURFACE>(solid, sites, work);
}
