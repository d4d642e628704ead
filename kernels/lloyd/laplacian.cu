// The steps of conjugate gradients, as in cpu/laplacian.rs. A sum passes from one launch to the next as a
// part for each block, so that the host need not wait; all launches have the same grid.
#include <cub/block/block_reduce.cuh>

#include "lloyd/walls.cuh"

// A cell has about 15 walls. `ROW_LANES` in gpu/laplacian.rs.
constexpr u32 ROW_LANES = 4;

// `SystemRef` in gpu/laplacian.rs.
struct System {
  const Census* censuses;
  const Wall* walls;
  double *diagonal, *solution, *residual, *direction, *product;
  double stiffness;
  u64 count;

  template <typename Visit>
  __device__ void for_each_site(Visit visit) const {
    for (u64 site = thread_index(); site < count; site += gridDim.x * BLOCK_THREADS) visit(site);
  }

  // Calls `visit(site, sum)` with the sum of `term(site, wall)` over each site's walls.
  template <typename Term, typename Visit>
  __device__ void for_each_row(Term term, Visit visit) const {
    const u32 lane = threadIdx.x % ROW_LANES, row_lanes = bits_below(ROW_LANES) << (lane_index() - lane);
    for (u64 site = thread_index() / ROW_LANES; site < count; site += gridDim.x * BLOCK_THREADS / ROW_LANES) {
      const Wall* row = walls + censuses[site].first_wall;
      double sum = 0;
      for (u32 wall = lane; wall < censuses[site].wall_count; wall += ROW_LANES) sum += term(site, row[wall]);
      for (u32 distance = ROW_LANES / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(row_lanes, sum, distance);
      if (lane == 0) visit(site, sum);
    }
  }
};

// Every thread gets it.
__device__ double block_sum(double value) {
  using Reduce = cub::BlockReduce<double, BLOCK_THREADS>;
  __shared__ Reduce::TempStorage scratch;
  __shared__ double total;
  __syncthreads();
  value = Reduce(scratch).Sum(value);
  if (threadIdx.x == 0) total = value;
  __syncthreads();
  return total;
}

__device__ void leave_part(double value, double* parts) {
  value = block_sum(value);
  if (threadIdx.x == 0) parts[blockIdx.x] = value;
}

__device__ double total_of(const double* parts) {
  double sum = 0;
  for (u32 block = threadIdx.x; block < gridDim.x; block += BLOCK_THREADS) sum += parts[block];
  return block_sum(sum);
}

// 0 once nothing is left to solve.
__device__ double ratio(const double* dividend_parts, const double* divisor_parts) {
  const double dividend = total_of(dividend_parts), divisor = total_of(divisor_parts);
  return divisor > 0 ? dividend / divisor : 0;
}

// The residual holds the gains. `sizes` gets its size by the preconditioner.
KERNEL start_solving(System system, double* sizes) {
  double size = 0;
  const auto start = [&](u64 site, double couplings) {
    system.diagonal[site] = system.stiffness + couplings;
    system.solution[site] = 0;
    system.direction[site] = system.residual[site] / system.diagonal[site];
    size += system.residual[site] * system.direction[site];
  };
  system.for_each_row([](u64, Wall wall) { return wall.size; }, start);
  leave_part(size, sizes);
}

KERNEL multiply(System system, double* curvatures) {
  const double* direction = system.direction;
  double curvature = 0;
  const auto flow = [&](u64 site, Wall wall) {
    return wall.size * (direction[site] - direction[wall.neighbor]);
  };
  system.for_each_row(flow, [&](u64 site, double flows) {
    system.product[site] = system.stiffness * direction[site] + flows;
    curvature += direction[site] * system.product[site];
  });
  leave_part(curvature, curvatures);
}

KERNEL descend(System system, const double* sizes, const double* curvatures, double* next_sizes) {
  const double length = ratio(sizes, curvatures);
  double size = 0;
  system.for_each_site([&](u64 site) {
    system.solution[site] += length * system.direction[site];
    const double residual = system.residual[site] -= length * system.product[site];
    size += residual * residual / system.diagonal[site];
  });
  leave_part(size, next_sizes);
}

KERNEL turn(System system, const double* sizes, const double* next_sizes) {
  const double kept = ratio(next_sizes, sizes);
  system.for_each_site([&](u64 site) {
    system.direction[site] = system.residual[site] / system.diagonal[site] + kept * system.direction[site];
  });
}
