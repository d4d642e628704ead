// Turns values into the relief's keys.
#include "regions/values.cuh"
#include "watershed/relief.cuh"

template <typename T>
__device__ u64 encode(T stored, Encoding encoding) {
  if (encoding.kind == Encoding::INTEGER) {
    return min(encoding.inverted ? encoding.base - ordered(stored) : ordered(stored) - encoding.base,
               encoding.highest);
  }
  const double value = encoding.inverted ? -double(stored) : double(stored);
  return encoding.kind == Encoding::SINGLE ? ordered_float(float(value)) : ordered_double(value);
}

// `foreground` may be null.
KERNEL encode_keys(Samples samples, const u8* foreground, u32 count, Encoding encoding, Relief relief) {
  samples.visit([&](auto* stored) {
    for_each_item(count, from(stored), [&](u32 voxel, auto sample) {
      const bool is_flooded = (!foreground || foreground[voxel]) && !is_nan(sample);
      const u64 key = is_flooded ? encode(sample, encoding) : BACKGROUND<u64>;
      relief.visit([&](auto* keys) { keys[voxel] = key; });
    });
  });
}
