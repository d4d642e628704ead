// Finds the sites that lie outside the solid, and brings them to its surface.
#include "lloyd/enclosure.cuh"
#include "lloyd/integrals.cuh"
#include "lloyd/solid.cuh"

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

__device__ bool is_in_doubt(const Integrals& cell, Outside task) {
  return (task == Outside::COUNT_AT_SURFACE ? cell.boundary_area : cell.volume) > 0;
}

// A warp a site. `outside` starts at zero.
KERNEL find_outside_mesh(const __grid_constant__ Solid solid, const Integrals* cells, u32 count, Outside task,
                         Vec* sites, u32* outside) {
  const u64 site = thread_index() / WARP_LANES;
  if (site >= count || !is_in_doubt(cells[site], task) || solid.contains(sites[site], Vec{})) return;
  NearestOnSurface nearest{solid.surface, sites[site]};
  solid.surface.search_around(nearest.point, nearest);
  __syncwarp();
  const bool is_on_it =
      solid.body == Body::SURFACE && length(nearest.step) <= TOLERANCE * solid.bounds.size();
  if (is_on_it || lane_index() != 0) return;
  atomicAdd(outside, 1);
  if (task == Outside::BRING_IN) sites[site] = nearest.point + nearest.step;
}

// A thread a site.
KERNEL find_outside_box(const __grid_constant__ Enclosure box, const Integrals* cells, u32 count,
                        Outside task, Vec* sites, u32* outside) {
  const u64 site = thread_index();
  if (site >= count || !is_in_doubt(cells[site], task)) return;
  const Vec clamped = box.clamped(sites[site]);
  if (length(clamped - sites[site]) <= TOLERANCE * box.size) return;
  atomicAdd(outside, 1);
  if (task == Outside::BRING_IN) sites[site] = clamped;
}
