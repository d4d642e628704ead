// The gradient's magnitude, by central differences, and one-sided ones beside a face or a NaN.
#include "regions/lattice.cuh"
#include "regions/values.cuh"

template <typename T>
__device__ double squared_slope(const T* stored, Scale scale, Axis axis, u32 voxel) {
  const u32 position = axis.position(voxel);
  const bool has_before = position > 0 && !is_nan(stored[voxel - axis.stride]);
  const bool has_after = position + 1 < axis.length && !is_nan(stored[voxel + axis.stride]);
  const double before = scale(stored[voxel - has_before * axis.stride]);
  const double after = scale(stored[voxel + has_after * axis.stride]);
  const double slope = after == before ? 0 : (after - before) / ((has_before + has_after) * axis.spacing);
  return slope * slope;
}

KERNEL gradient_magnitude(Samples samples, Scale scale, u32 count, Axis z, Axis y, Axis x,
                          float* magnitudes) {
  ITEM_OF_THREAD(voxel, count);
  magnitudes[voxel] = samples.visit([&](auto* stored) {
    const auto along = [&](Axis axis) { return squared_slope(stored, scale, axis, voxel); };
    return is_nan(stored[voxel]) ? float(stored[voxel]) : float(sqrt(along(z) + along(y) + along(x)));
  });
}
