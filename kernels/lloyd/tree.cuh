// A tree of boxes over items in the order of a Hilbert curve, as in tree.rs. A warp walks it together,
// with a lane for each child of a node.
#pragma once

#include "lloyd/warp.cuh"

// 32^7 items are more than an index can count.
constexpr int MAX_LEVELS = 6;

// `TreeRef` in gpu/kernels.rs.
template <typename Item>
struct Tree {
  const Item* items;
  // All levels, from the leaves up. One above the tree's top has no boxes.
  const Bounds* boxes;
  u32 item_count;
  u32 level_starts[MAX_LEVELS + 1];

  // This lane's item of a leaf, or null.
  __device__ const Item* item_of_lane(u32 leaf) const {
    const u32 index = leaf * WARP_LANES + lane_index();
    return index < item_count ? items + index : nullptr;
  }

  // Visits the leaves until `visit(leaf)` returns false, and says whether it never did. `choose(box)`, with
  // null past a level's end, queues a node's children, and `next(queue, first_box, child)` yields them.
  // The levels are nested loops, so the walk needs no stack.
  template <int LEVEL = MAX_LEVELS - 1, typename Choose, typename Next, typename Visit>
  __device__ __forceinline__ bool walk(Choose choose, Next next, Visit visit, u32 node = 0) const {
    if constexpr (LEVEL < 0) {
      return visit(node);
    } else {
      const u32 first = level_starts[LEVEL] + node * WARP_LANES, end = level_starts[LEVEL + 1];
      const bool is_above_top = LEVEL > 0 && level_starts[LEVEL] == end;
      decltype(choose(boxes)) queue{};
      if (!is_above_top) queue = choose(first + lane_index() < end ? boxes + first + lane_index() : nullptr);
      for (u32 child = 0; is_above_top || next(queue, boxes + first, child);) {
        if (!walk<LEVEL - 1>(choose, next, visit, node * WARP_LANES + child)) return false;
        if (is_above_top) break;
      }
      return true;
    }
  }

  // Visits, in order, each leaf whose box and whose ancestors' boxes pass a lane's test.
  template <typename Test, typename Visit>
  __device__ bool for_each_leaf(Test test, Visit visit) const {
    const auto choose = [&](const Bounds* box) { return __ballot_sync(ALL_LANES, box && test(*box)); };
    const auto next = [](u32& lanes, const Bounds*, u32& child) {
      if (!lanes) return false;
      child = lowest_bit(lanes);
      lanes &= lanes - 1;
      return true;
    };
    return walk(choose, next, visit);
  }

  // Visits the leaves within `search.reach()` of a point that `search.wants(box)`, the nearer children
  // of each node first.
  template <typename Search>
  __device__ bool search_around(Vec point, Search& search) const {
    const auto choose = [&](const Bounds* box) {
      return NearestFirst(box != nullptr, box ? box->distance_squared(point) : 0);
    };
    const auto next = [&](NearestFirst& order, const Bounds* children, u32& child) {
      while (order.take(search.reach(), child)) {
        if (search.wants(children[child])) return true;
      }
      return false;
    };
    return walk(choose, next, [&](u32 leaf) { return search.visit_leaf(leaf); });
  }
};
