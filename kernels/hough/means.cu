// The mean of the finite samples inside each circle. `Circle::mean_in_channel` rounds in the same order.
#include "common/samples.cuh"
#include "hough/outline.cuh"
#include "hough/pyramid.cuh"

// The pixels of an axis that lie within `reach` of `middle`.
struct Span {
  u32 start, end;

  __device__ Span(double middle, double reach, u32 size) {
    end = min(__double2uint_rz(floor(middle + reach) + 1), size);
    start = min(__double2uint_ru(middle - reach), end);
  }
};

// `Chords` in `circle.rs`.
struct Chords {
  double x, y, half_height, shear, aspect;
};

// A block for each circle, in a layer for each channel. A thread sums a row, and the first adds those up.
KERNEL find_means(Samples picture, Size size, const OfFrame<Chords, u64>* circles, double* means) {
  __shared__ double row_sums[BLOCK_THREADS];
  __shared__ u32 row_counts[BLOCK_THREADS];
  const auto [x, y, half_height, shear, aspect] = circles[blockIdx.x].item;
  const u64 first_pixel = circles[blockIdx.x].frame * size.pixels();
  const u32 channel = blockIdx.y, channels = gridDim.y;

  double sum = 0;
  u64 count = 0;
  const Span rows(y, half_height, size.height);
  for (u32 first = rows.start; first < rows.end; first += BLOCK_THREADS) {
    if (const u32 row = first + threadIdx.x; row < rows.end) {
      const double down = row - y, reach = aspect * sqrt(fmax(half_height * half_height - down * down, 0.0));
      const Span chord(x + shear * down, reach, size.width);
      double row_sum = 0;
      u32 row_count = 0;
      picture.visit([&](auto* samples) {
#pragma unroll 2
        for (u32 column = chord.start; column < chord.end; ++column) {
          const double value = samples[(first_pixel + size.index(column, row)) * channels + channel];
          if (isfinite(value)) row_sum += value, ++row_count;
        }
      });
      row_sums[threadIdx.x] = row_sum, row_counts[threadIdx.x] = row_count;
    }
    __syncthreads();
    for (u32 row = 0; threadIdx.x == 0 && row < min(rows.end - first, BLOCK_THREADS); ++row)
      sum += row_sums[row], count += row_counts[row];
    __syncthreads();
  }
  if (threadIdx.x == 0) means[u64(blockIdx.x) * channels + channel] = sum / count;
}
