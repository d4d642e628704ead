// The cells that tets or triangles cut or that reach far, a warp a cell. What is too large for shared
// memory goes on to large_cells.cu.
#include "lloyd/work.cuh"

// The vertex slots of each polyhedron.
constexpr u32 SHARED_SLOTS = 88;

WARP_KERNEL(16)
integrate_other_cells(const __grid_constant__ Solid solid, const __grid_constant__ Sites sites,
                      const __grid_constant__ Work work) {
  alignas(16) __shared__ double memory[SHARED_SLOTS * SLOT_DOUBLES];
  integrate_any(solid, sites, work, blockIdx.x, memory, SHARED_SLOTS);
}

// Sums each cell's shares, and puts the cells back in the order of the input.
KERNEL gather_cells(const Integrals* parts, const u32* indices, u32 count, u32 shares, Integrals* cells) {
  const u64 rank = thread_index();
  if (rank >= count) return;
  Integrals sums{};
  for (u32 share = 0; share < shares; ++share) sums = sums.plus(parts[rank * shares + share]);
  // Shadows that cancel can leave less than nothing.
  cells[indices[rank]] = sums.volume > 0 ? sums : Integrals{};
}
