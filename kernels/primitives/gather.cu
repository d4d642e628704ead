// Copies a strided array into raster order.
#include "common/grid.cuh"

// `Strided` in the cuda crate's samples.rs. Strides are in samples.
struct Strided {
  const void* start;
  u64 dim[3];
  i64 strides[3];
};

template <typename Word>
__device__ void copy_sample(const Strided& from, void* to) {
  const u64 index = thread_index(), row = index / from.dim[2], plane = row / from.dim[1];
  if (plane >= from.dim[0]) return;
  const i64 offset = plane * from.strides[0] + (row - plane * from.dim[1]) * from.strides[1] +
                     (index - row * from.dim[2]) * from.strides[2];
  static_cast<Word*>(to)[index] = static_cast<const Word*>(from.start)[offset];
}

KERNEL gather(Strided from, u32 sample_bytes, void* to) {
  if (sample_bytes == 1) copy_sample<u8>(from, to);
  else if (sample_bytes == 2) copy_sample<u16>(from, to);
  else if (sample_bytes == 4) copy_sample<u32>(from, to);
  else copy_sample<u64>(from, to);
}
