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
  ITEM_OF_THREAD(voxel, count);
  const u64 key = samples.visit([&](auto* stored) {
    const bool is_flooded = (!foreground || foreground[voxel]) && !is_nan(stored[voxel]);
    return is_flooded ? encode(stored[voxel], encoding) : BACKGROUND<u64>;
  });
  relief.visit([&](auto* keys) { keys[voxel] = key; });
}
