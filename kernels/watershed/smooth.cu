// One axis of the Gaussian filter.
#include "regions/lattice.cuh"
#include "regions/values.cuh"

// The line goes on as its mirror image: c b a | a b c | c b a.
__device__ u32 mirrored(i64 position, i64 length) {
  while (position < 0 || position >= length)
    position = position < 0 ? -1 - position : 2 * length - 1 - position;
  return position;
}

// `weights` runs from the centre outward.
KERNEL smooth_axis(Samples samples, Scale scale, u32 count, Axis axis, const double* weights, u32 radius,
                   double* smoothed) {
  ITEM_OF_THREAD(voxel, count);
  const i64 position = axis.position(voxel);
  smoothed[voxel] = samples.visit([&](auto* stored) {
    const auto* line = stored + (voxel - position * axis.stride);
    const auto at = [&](i64 step) {
      return scale(line[mirrored(position + step, axis.length) * axis.stride]);
    };

    const double centre = at(0);
    double sum = centre * weights[0];
    for (i64 step = radius; step > 0; --step) sum += (at(-step) + at(step)) * weights[step];
    if (isfinite(sum)) return sum;
    if (!isfinite(centre)) return centre;

    // NaN and infinity do not spread: the other voxels share their weight.
    double total = 0, weight = 0;
    for (i64 step = -i64(radius); step <= radius; ++step) {
      if (isfinite(at(step))) total += at(step) * weights[abs(step)], weight += weights[abs(step)];
    }
    return total / weight;
  });
}
