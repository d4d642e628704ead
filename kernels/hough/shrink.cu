// Builds the pyramid.
#include <cuda/std/type_traits>

#include "common/samples.cuh"
#include "hough/pyramid.cuh"

// What stands for a NaN or an infinity: the mean of its finite neighbours, if most are. `cpu/dead_pixels.rs`
// says why.
template <typename T>
__device__ __noinline__ T filled(const T* channel, u32 channels, Size size, u64 pixel) {
  const i32 x = pixel % size.width, y = pixel / size.width;
  double sum = 0;
  u32 all = 0, live = 0;
  for (i32 row = max(y - 1, 0); row < min(y + 2, size.height); ++row) {
    for (i32 column = max(x - 1, 0); column < min(x + 2, size.width); ++column, ++all) {
      const T sample = channel[size.index(column, row) * channels];
      if (isfinite(sample)) sum += sample, ++live;
    }
  }
  return 2 * live > all ? T(sum / live) : channel[pixel * channels];
}

// `SPLIT_PIXELS` in `gpu/kernels.rs`. A thread with a single byte to load would leave the bus idle.
constexpr u32 SPLIT_PIXELS = 4;

KERNEL split_channels(Samples picture, Planes planes) {
  const u64 first = u64(blockIdx.x) * BLOCK_THREADS * SPLIT_PIXELS + threadIdx.x, pixels = planes.size.pixels();
  picture.visit([&](auto* all) {
    using Sample = cuda::std::decay_t<decltype(*all)>;
#pragma unroll 1
    for (u32 channel = 0; channel < planes.channels; ++channel) {
      const Sample* source = all + planes.start(0) + channel;
      Sample samples[SPLIT_PIXELS];
#pragma unroll
      for (u32 own = 0; own < SPLIT_PIXELS; ++own)
        samples[own] = source[min(first + own * BLOCK_THREADS, pixels - 1) * planes.channels];
#pragma unroll
      for (u32 own = 0; own < SPLIT_PIXELS; ++own) {
        const u64 pixel = first + own * BLOCK_THREADS;
        if (pixel >= pixels) break;
        if constexpr (cuda::std::is_floating_point_v<Sample>) {
          if (!isfinite(samples[own])) samples[own] = filled(source, planes.channels, planes.size, pixel);
        }
        planes.values[planes.start(channel) + pixel] = float(double(samples[own]));
      }
    }
  });
}

// A coarse pixel lies on the middle tap if the fine side is odd, and half a pixel on if it is even.
__device__ float blend(const float (&taps)[5], i32 side) {
  return side % 2 == 1 ? smooth(taps) * 0.0625f : ((taps[1] + taps[4]) + 3.f * (taps[2] + taps[3])) * 0.125f;
}

// Fills the next level. A warp has a row of its block's tile: `HALVE_TILE` in `gpu/kernels.rs`.
KERNEL halve(Planes fine) {
  const Planes coarse = fine.coarser();
  const Size size = coarse.size;
  const int2 corner = tile_corner(size, {WARP_LANES, BLOCK_WARPS}, blockIdx.x);
  const int2 pixel = make_int2(corner.x + lane_index(), corner.y + warp_in_block());
  if (!size.contains(pixel.x, pixel.y)) return;
  for (u32 channel = 0; channel < fine.channels; ++channel) {
    float columns[5];
    fine.columns_around(channel, 2 * pixel.x, 2 * pixel.y,
                        [&](i32 tap, auto& column) { columns[tap] = blend(column, fine.size.height); });
    coarse.values[coarse.start(channel) + size.index(pixel.x, pixel.y)] = blend(columns, fine.size.width);
  }
}
