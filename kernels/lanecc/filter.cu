// Drops the components that are too small.
#include "common/ranked_set.cuh"
#include "lanecc/sums.cuh"

// `Least` in component.rs.
struct Least {
  u32 area, extent;

  __device__ bool is_met_by(const Sums& sums) const {
    return sums.area >= area && max(sums.right - ~sums.not_left, sums.bottom - sums.top) + 1 >= extent;
  }
};

KERNEL record_large(const Sums* components, u32 count, Least least, RankedSet large) {
  if (warp_is_past(count)) return;
  const u64 component = thread_index();
  large.record(component, component < count && least.is_met_by(components[component]));
}

KERNEL gather_large(const Sums* components, u32 count, RankedSet large, Sums* kept) {
  const u64 component = thread_index();
  if (component < count && large.contains(component)) kept[large.rank(component)] = components[component];
}
