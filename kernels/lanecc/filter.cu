// Drops the components that are too small.
#include "common/ranked_set.cuh"
#include "lanecc/sums.cuh"
#include "regions/lattice.cuh"
#include "regions/shape.cuh"

// `Size` in size.rs.
struct Size {
  u32 area, extent;

  __device__ bool reaches(Size least) const { return area >= least.area && extent >= least.extent; }
};

KERNEL size_components(const Sums* components, u32 count, Size* sizes) {
  ITEM_OF_THREAD(component, count);
  const Sums& sums = components[component];
  sizes[component] = {sums.area, max(sums.right - ~sums.not_left, sums.bottom - sums.top) + 1};
}

KERNEL size_bodies(const Shape* bodies, u32 count, Size* sizes) {
  ITEM_OF_THREAD(body, count);
  const auto span = [&](u32 axis) { return bodies[body].upper[axis] - ~bodies[body].not_lower[axis]; };
  sizes[body] = {bodies[body].voxels, max(span(0), max(span(1), span(2))) + 1};
}

KERNEL record_small(const Size* sizes, u32 count, Size least, RankedSet small) {
  if (warp_is_past(count)) return;
  const u64 component = thread_index();
  small.record(component, component < count && !sizes[component].reaches(least));
}

KERNEL gather_large(const Sums* components, u32 count, RankedSet small, Sums* kept) {
  ITEM_OF_THREAD(component, count);
  if (!small.contains(component)) kept[component - small.rank(component)] = components[component];
}
