// Fills the tables of a round's visits.
#include <cub/block/block_scan.cuh>

#include "evolve/canvas.cuh"
#include "evolve/table.cuh"

struct Moments {
  i32 values[MOMENTS];

  __device__ Moments operator+(Moments other) const {
    for (u32 moment = 0; moment < MOMENTS; ++moment) other.values[moment] += values[moment];
    return other;
  }

  __device__ Cell to_cell() const {
    return {{{values[0], values[1], values[2]},
             {values[3], values[4], values[5]},
             {values[6], values[7], values[8]}}};
  }
};

__device__ Moments moments(const View& view) {
  const auto& [b, t, r] = view;
  const float tt = t * t;
  return {{to_fixed(tt * b.channels[0]), to_fixed(tt * b.channels[1]), to_fixed(tt * b.channels[2]),
           to_fixed(tt), to_fixed(t * r.channels[0]), to_fixed(t * r.channels[1]),
           to_fixed(t * r.channels[2]), to_fixed(t * dot(r, b)), to_fixed(tt * dot(b, b))}};
}

// The blocks are shared equally among the visits. Each takes whole rows, with a thread a pixel.
KERNEL tabulate(Round round, const Shape* __restrict__ shapes, const Pixel* __restrict__ target,
                const i32* __restrict__ errors, Cell* tables) {
  using Scan = cub::BlockScan<Moments, BLOCK_THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scan_storage;

  const u32 number = blockIdx.x % round.visits;
  const Visit visit = round.visit(number, shapes, errors);
  const Rect window = visit.window;
  const Table table(tables, round.scene.frame, number, window);

  for (i32 row = window.top + i32(blockIdx.x / round.visits); row < window.bottom;
       row += gridDim.x / round.visits) {
    Moments carry = {};
    if (threadIdx.x == 0) *table.at(row, window.left) = {};
    for (i32 left = window.left; left < window.right; left += BLOCK_THREADS) {
      const i32 column = left + threadIdx.x;
      const bool warp_is_inside = column - i32(lane_index()) < window.right;
      Moments sums = {}, total;
      if (warp_is_inside)
        sums = moments(view(round.scene, shapes, target, visit.depth, visit.subject, row, column));

      Scan(scan_storage).InclusiveSum(sums, sums, total);
      __syncthreads();

      if (column < window.right) *table.at(row, column + 1) = (carry + sums).to_cell();
      carry = carry + total;
    }
  }
}
