// What `auto` needs to judge a volume and to level its ground.
#include <math_constants.h>

#include "regions/lattice.cuh"
#include "regions/values.cuh"

// A thread for each direction of each voxel. One that leaves the volume gives 0.
KERNEL gather_patches(Lattice lattice, const float* heights, const u32* voxels, u32 count, float* patches) {
  ITEM_OF_THREAD(item, count * DIRECTIONS);
  const u32 voxel = voxels[item / DIRECTIONS], direction = item % DIRECTIONS;
  const bool is_inside = lattice.directions(voxel) >> direction & 1;
  patches[item] = is_inside ? heights[lattice.neighbour(voxel, direction)] - heights[voxel] : 0;
}

KERNEL round_heights(Samples samples, Scale scale, const u8* inside, u32 count, float* heights) {
  ITEM_OF_THREAD(voxel, count);
  heights[voxel] = inside[voxel] ? float(value_at(samples, scale, voxel)) : CUDART_NAN_F;
}

// Brings each height into the range of its neighbours'. NaN stays, and is no neighbour.
KERNEL_WITH_BLOCKS(4) despeckle(Lattice lattice, const float* heights, float* clamped) {
  ITEM_OF_THREAD(voxel, lattice.count());
  float low = CUDART_NAN_F, high = CUDART_NAN_F;
  lattice.gather(voxel, lattice.directions(voxel), from(heights),
                 [&](float other, u32) { low = fminf(low, other), high = fmaxf(high, other); });
  const float own = heights[voxel];
  clamped[voxel] = is_nan(own) ? own : fminf(fmaxf(own, low), high);
}

// The least or the greatest of a height and those `step` away on both sides, or at the line's ends.
KERNEL widen(const float* __restrict__ heights, u32 count, Axis axis, u32 step, u32 takes_greatest,
             float* __restrict__ widened) {
  ITEM_OF_THREAD(voxel, count);
  const u32 position = axis.position(voxel);
  const float own = heights[voxel], before = heights[voxel - min(step, position) * axis.stride];
  const float after = heights[voxel + min(step, axis.length - 1 - position) * axis.stride];
  widened[voxel] = takes_greatest ? fmaxf(own, fmaxf(before, after)) : fminf(own, fminf(before, after));
}

KERNEL subtract_share(const float* other, float share, u32 count, float* heights) {
  ITEM_OF_THREAD(voxel, count);
  heights[voxel] -= share * other[voxel];
}
