// Fills the tables of a round's visits.
#include <cub/block/block_scan.cuh>

#include "evolve/canvas.cuh"
#include "evolve/table.cuh"

constexpr u32 NARROW_THREADS = 64;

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
template <u32 THREADS>
__device__ void fill_tables(const Round& round, const Gallery& gallery, const Shape* shapes, Cell* tables) {
  using Scan = cub::BlockScan<Moments, THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage scan_storage;

  const Picture picture = gallery.own_picture();
  const u32 number = blockIdx.x % round.visits;
  const Visit visit = round.visit(number, picture.scene, shapes, picture.errors);
  const Rect window = visit.window;
  const Table table(tables, gallery, round, number, window);

  for (i32 row = window.top + i32(blockIdx.x / round.visits); row < window.bottom;
       row += gridDim.x / round.visits) {
    Moments carry = {};
    if (threadIdx.x == 0) *table.at(row, window.left) = {};
    for (i32 left = window.left; left < window.right; left += THREADS) {
      const i32 column = left + threadIdx.x;
      const Rect strip = {left, row, min(left + i32(THREADS), window.right), row + 1};
      Moments sums = moments(view<THREADS>(picture, shapes, round.living, visit.depth, visit.subject, strip)),
              total;
      Scan(scan_storage).InclusiveSum(sums, sums, total);
      __syncthreads();

      if (column < window.right) *table.at(row, column + 1) = (carry + sums).to_cell();
      carry = carry + total;
    }
  }
}

// The soonest done, for one picture.
extern "C" __global__ __launch_bounds__(BLOCK_THREADS,
                                        4) void tabulate(const __grid_constant__ Round round, Gallery gallery,
                                                         const Shape* __restrict__ genomes, Cell* tables) {
  fill_tables<BLOCK_THREADS>(round, gallery, gallery.own(genomes), tables);
}

// Leaves fewer threads idle in narrow windows, for pictures enough to fill the GPU.
extern "C" __global__ __launch_bounds__(NARROW_THREADS, 16) void tabulate_narrowly(
    const __grid_constant__ Round round, Gallery gallery, const Shape* __restrict__ genomes, Cell* tables) {
  fill_tables<NARROW_THREADS>(round, gallery, gallery.own(genomes), tables);
}
