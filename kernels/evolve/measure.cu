// The error of the whole picture.
#include <cub/block/block_reduce.cuh>

#include "evolve/canvas.cuh"

constexpr u32 TERMS = 5;

// `Totals` in steps.rs: the squared error, T² and TR, for the transmittance T of all the shapes.
struct Totals {
  i64 terms[TERMS];

  __device__ Totals operator+(Totals other) const {
    for (u32 term = 0; term < TERMS; ++term) other.terms[term] += terms[term];
    return other;
  }
};

// A thread a pixel, with each row padded to whole blocks. `totals` starts at zero.
KERNEL measure(Gallery gallery, const Shape* __restrict__ genomes, u32 living, Totals* totals) {
  using Reduce = cub::BlockReduce<Totals, BLOCK_THREADS>;
  __shared__ Reduce::TempStorage reduce_storage;

  const Picture picture = gallery.own_picture();
  const Rect frame = picture.scene.frame;
  const u32 strips_a_row = ceil_div<u32>(frame.right, BLOCK_THREADS);
  const i32 row = blockIdx.x / strips_a_row, left = blockIdx.x % strips_a_row * BLOCK_THREADS;
  if (row >= frame.bottom) return;
  const Rect strip = {left, row, min(left + i32(BLOCK_THREADS), frame.right), row + 1};
  const auto [below, t, r] = view<BLOCK_THREADS>(picture, gallery.own(genomes), living, 0, living, strip);
  Totals own = {};
  if (const i32 column = left + threadIdx.x; column < frame.right) {
    own = {{to_fixed(dot(r, r)), to_fixed(t * t), to_fixed(t * r.channels[0]), to_fixed(t * r.channels[1]),
            to_fixed(t * r.channels[2])}};
    picture.errors[row * frame.right + column] = own.terms[0];
  }

  const Totals sum = Reduce(reduce_storage).Sum(own);
  if (threadIdx.x != 0) return;
  for (u32 term = 0; term < TERMS; ++term)
    atomicAdd(reinterpret_cast<u64*>(&totals[blockIdx.y].terms[term]), sum.terms[term]);
}
