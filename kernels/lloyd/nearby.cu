// Lists the sites around each leaf, for plain_cells.cu.
#include "lloyd/nearby.cuh"
#include "lloyd/solid.cuh"

// About 2.8 spacings, within which 99 random cells in 100 are certain. The spacing comes from the sites a few
// ranks apart, by the mean of the logarithms, which a few gaps do not spoil.
__device__ double reach_of(const Tree<Site>& sites, u32 leaf) {
  constexpr u32 LAG = 4;
  constexpr double REACH_IN_LAGS = 1.72;
  const u32 last = sites.item_count - 1, rank = min(leaf * WARP_LANES + lane_index(), last);
  const u32 before = rank - min(rank, LAG), after = min(rank + LAG, last);
  u32 logarithm = 0;
  for (const u32 other : {rank < LAG ? after : before, rank + LAG > last ? before : after})
    logarithm +=
        __double2hiint(squared(sites.items[other].position - sites.items[rank].position)) / (2 * WARP_LANES);
  return REACH_IN_LAGS * sqrt(__hiloint2double(__shfl_sync(ALL_LANES, warp_sum(logarithm), 0), 0));
}

// A warp a leaf, from `first_leaf` on.
WARP_KERNEL(24)
list_nearby(const __grid_constant__ Solid solid, const __grid_constant__ Sites sites, u32 first_leaf,
            Nearby* lists) {
  Nearby& list = lists[blockIdx.x];
  const Bounds box = sites.tree.boxes[first_leaf + blockIdx.x];
  const double reach = reach_of(sites.tree, first_leaf + blockIdx.x), limit = reach * reach;
  const Nearby::Scale scale{box.low - splat(reach), 255 / (box.size() + 2 * reach)};

  u32 count = 0;
  const auto is_in_reach = [&](const Bounds& other) {
    return Bounds{other.low - box.high, other.high - box.low}.distance_squared({}) < limit;
  };
  const auto add_leaf = [&](u32 leaf) {
    const Site* other = sites.tree.item_of_lane(leaf);
    const Vec position = other ? other->position : splat(CUDART_INF);
    const bool is_wanted = box.distance_squared(position) < limit;
    const u32 place = take_number(is_wanted, count);
    if (is_wanted && place < Nearby::CAPACITY)
      list.positions[place] = scale.rounded(position), list.ranks[place] = leaf * WARP_LANES + lane_index();
    return count <= Nearby::CAPACITY;
  };
  const bool fits = limit >= DBL_MIN && sites.tree.for_each_leaf(is_in_reach, add_leaf);
  for (u32 place = count + lane_index(); place < Nearby::CAPACITY; place += WARP_LANES)
    list.positions[place] = Nearby::FAR_AWAY;

  const bool is_inside = fits && solid.body != Body::BOX && solid.encloses_around(box, reach / 2);
  if (lane_index() == 0)
    list.scale = scale, list.reach = fits ? reach : 0, list.count = count, list.is_inside = is_inside;
}
