// Arithmetic on each site's integrals and vectors. Sums leave one part a block, which the host adds in order.
#include <cub/block/block_reduce.cuh>

#include "lloyd/integrals.cuh"

// `Totals` in integrals.rs.
struct Totals {
  double volume, energy, squared_shifts, cells;

  __device__ Totals operator+(const Totals& other) const {
    return {volume + other.volume, energy + other.energy, squared_shifts + other.squared_shifts,
            cells + other.cells};
  }
};

template <typename T, typename Term>
__device__ void sum_in_blocks(u32 count, Term term, T* block_sums) {
  using Reduce = cub::BlockReduce<T, BLOCK_THREADS>;
  __shared__ typename Reduce::TempStorage shared;
  T sum{};
  for (u64 site = thread_index(); site < count; site += gridDim.x * BLOCK_THREADS) sum = sum + term(site);
  sum = Reduce(shared).Reduce(sum, [](const T& a, const T& b) { return a + b; });
  if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
}

KERNEL sum_totals(const Integrals* cells, const double* weights, u32 count, Totals* block_sums) {
  const auto term = [&](u32 site) {
    const Integrals cell = cells[site];
    const double squared_shift = cell.mass > 0 ? squared(cell.moment / cell.mass) : 0;
    return Totals{cell.volume, cell.energy - weights[site] * cell.mass, squared_shift,
                  double(cell.volume > 0)};
  };
  sum_in_blocks(count, term, block_sums);
}

KERNEL sum_products(const Vec* a, const Vec* b, u32 count, double* block_sums) {
  sum_in_blocks(count, [&](u32 site) { return dot(a[site], b[site]); }, block_sums);
}

KERNEL volumes(const Integrals* cells, u32 count, double* result) {
  const u64 site = thread_index();
  if (site < count) result[site] = cells[site].volume;
}

KERNEL gradient(const Integrals* cells, u32 count, Vec* result) {
  const u64 site = thread_index();
  if (site < count) result[site] = cells[site].moment * -2;
}

KERNEL precondition(const Integrals* cells, const Vec* vectors, u32 count, Vec* result) {
  const u64 site = thread_index();
  if (site < count) result[site] = cells[site].mass > 0 ? vectors[site] / (2 * cells[site].mass) : Vec{};
}

KERNEL add_scaled(const Vec* a, double factor, const Vec* b, u32 count, Vec* result) {
  const u64 site = thread_index();
  if (site < count) result[site] = a[site] + b[site] * factor;
}

KERNEL move_sites(const Vec* sites, const Integrals* cells, const Vec* ascent, u32 count, Vec* result) {
  const u64 site = thread_index();
  if (site < count) result[site] = cells[site].mass > 0 ? sites[site] - ascent[site] : sites[site];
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
