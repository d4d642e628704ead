// A tree of boxes over items in the order of a Hilbert curve, as in tree.rs. A warp walks it together,
// with a lane for each child of a node.
#pragma once

#include "lloyd/warp.cuh"

// 32^7 items are more than an index can count.
constexpr int MAX_LEVELS = 6;

// An item for each level. They shift, since registers take no index.
template <typename Item>
struct Stack {
  Item items[MAX_LEVELS];

  __device__ Item& top() { return items[0]; }

  __device__ void push(Item item) {
#pragma unroll
    for (int place = MAX_LEVELS - 1; place > 0; --place) items[place] = items[place - 1];
    items[0] = item;
  }

  __device__ void pop() {
#pragma unroll
    for (int place = 1; place < MAX_LEVELS; ++place) items[place - 1] = items[place];
  }
};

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
  // One loop serves all levels, since a copy for each would overflow the instruction cache.
  template <typename Choose, typename Next, typename Visit>
  __device__ __forceinline__ bool walk(Choose choose, Next next, Visit visit) const {
    u32 top = 0;
#pragma unroll
    for (u32 level = 1; level < MAX_LEVELS; ++level) top += level_starts[level] != level_starts[level + 1];
    Stack<decltype(choose(boxes))> queues{};
#pragma unroll 1
    for (u32 level = top, node = 0, child = 0;; --level, node = node * WARP_LANES + child) {
      const u32 own = level_starts[level] + node * WARP_LANES + lane_index();
      queues.push(choose(own < level_starts[level + 1] ? boxes + own : nullptr));
#pragma unroll 1
      for (;;) {
        if (next(queues.top(), boxes + level_starts[level] + node * WARP_LANES, child)) {
          if (level > 0) break;
          if (!visit(node * WARP_LANES + child)) return false;
        } else {
          if (level == top) return true;
          queues.pop(), ++level, node /= WARP_LANES;
        }
      }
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
