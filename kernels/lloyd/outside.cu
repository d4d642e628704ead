// Finds the sites that lie outside the solid, and its nearest point to each.
#include "lloyd/integrals.cuh"
#include "lloyd/tree.cuh"

struct NearestOnSurface {
  const Tree<Triangle>& surface;
  Vec point;
  Vec step = splat(CUDART_INF);

  __device__ double reach() const { return squared(step); }

  __device__ bool wants(const Bounds&) const { return true; }

  __device__ bool visit_leaf(u32 leaf) {
    const Triangle* triangle = surface.item_of_lane(leaf);
    const Vec own = triangle ? triangle->step_from(point) : splat(CUDART_INF);
    const double least = warp_reduce(squared(own), [](double a, double b) { return fmin(a, b); });
    if (least < reach()) step = from_lane(own, lowest_bit(__ballot_sync(ALL_LANES, squared(own) == least)));
    return true;
  }
};

// `Outside` in steps.rs.
enum class Outside : u32 { COUNT, COUNT_AT_SURFACE, BRING_IN };

// A warp a site. `outside` starts at zero.
KERNEL find_outside(const __grid_constant__ Solid solid, const Integrals* cells, u32 count, Outside task,
                    Vec* sites, u32* outside) {
  const u64 site = thread_index() / WARP_LANES;
  if (site >= count) return;
  const double doubt = task == Outside::COUNT_AT_SURFACE ? cells[site].boundary_area : cells[site].volume;
  if (doubt <= 0 || solid.contains(sites[site], Vec{})) return;
  if (lane_index() == 0) atomicAdd(outside, 1);
  if (task != Outside::BRING_IN) return;
  NearestOnSurface nearest{solid.surface, sites[site]};
  solid.surface.search_around(nearest.point, nearest);
  __syncwarp();
  if (lane_index() == 0) sites[site] = nearest.point + nearest.step;
}
