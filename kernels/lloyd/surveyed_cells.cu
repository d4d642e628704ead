// As interior_cells.cu, for cells that lie in a box, have weights, or whose faces are asked for.
#include "lloyd/work.cuh"

WARP_KERNEL(20)
survey_interior_cells(const __grid_constant__ Solid solid, const __grid_constant__ Sites sites,
                      const __grid_constant__ Work work, const double* clearances) {
  integrate_interior<true, 96>(solid, sites, work, clearances);
}
