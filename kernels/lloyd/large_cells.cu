// The cells that are too large for shared memory. Few jobs have any, so this is a module of its own, which
// the driver need not compile for the others.
#include "lloyd/work.cuh"

// `memory` has `slots` slots for each block, and the blocks take turns at the tasks.
WARP_KERNEL(1)
integrate_large_cells(const __grid_constant__ Solid solid, const __grid_constant__ Sites sites,
                      const __grid_constant__ Work work, double* memory, u32 slots) {
  for (u32 item = blockIdx.x; item < work.task_count; item += gridDim.x) {
    integrate_any(solid, sites, work, item, memory + u64(blockIdx.x) * slots * SLOT_DOUBLES, slots);
    __syncwarp();
  }
}
