// How deep each basin is: how far its floor lies below its pass to an elder, which is a basin with a
// lower floor, or an equal and earlier one. After Smirnov and Morozov, Triplet Merge Trees (2017).
#include "regions/values.cuh"
#include "watershed/basins.cuh"
#include "watershed/relief.cuh"

// That a basin reaches `elder` over the forest's pass number `edge`. Zero while it knows of no elder.
struct Merge {
  u32 elder, edge;

  __device__ explicit Merge(u64 packed) : elder(packed), edge(packed >> 32) {}

  __device__ static u64 packed(u32 elder, u32 edge) { return u64(edge) << 32 | elder; }
};

// Moves `basin` to the eldest known that it reaches at this height, and returns that one's merge.
__device__ u64 climb(const Forest& forest, const volatile u64* merges, u32& basin, u64 height) {
  for (;;) {
    const u64 merge = merges[basin];
    if (!merge || forest.passes[Merge(merge).edge] > height) return merge;
    basin = Merge(merge).elder;
  }
}

// A thread an edge. `merges` starts as zeros. Which elder a basin ends with depends on the threads'
// order; the height of its pass does not.
KERNEL merge_basins(Forest forest, u64* merges) {
  ITEM_OF_THREAD(first_edge, forest.count);
  u32 edge = first_edge, a = edge, b = forest.parents[edge];
  while (a != b) {
    const u64 height = forest.passes[edge];
    const u64 merge_a = climb(forest, merges, a, height), merge_b = climb(forest, merges, b, height);
    if (a == b) return;
    const bool a_is_elder =
        forest.floors[a] != forest.floors[b] ? forest.floors[a] < forest.floors[b] : a < b;
    const u32 elder = a_is_elder ? a : b, younger = a_is_elder ? b : a;
    const u64 displaced = a_is_elder ? merge_b : merge_a;
    if (atomicCAS(&merges[younger], displaced, Merge::packed(elder, edge)) != displaced) continue;
    if (!displaced) return;
    // The higher pass that the younger had now joins the two elders.
    a = elder, b = Merge(displaced).elder, edge = Merge(displaced).edge;
  }
}

// `Encoding::depth_between` in keys.rs.
__device__ u64 depth_between(u64 floor, u64 pass, Encoding encoding) {
  if (floor == pass || encoding.kind == Encoding::INTEGER) return pass - floor;
  const auto value = [&](u64 key) {
    return encoding.kind == Encoding::SINGLE ? float_of_ordered(key) : double_of_ordered(key);
  };
  return __double_as_longlong(value(pass) - value(floor));
}

// Sort keys that put the deepest first: 0 for a basin with no elder, all ones for one with no depth.
KERNEL rank_depths(Forest forest, const u64* merges, Encoding encoding, u64* shallowness) {
  ITEM_OF_THREAD(basin, forest.count);
  if (basin == 0) shallowness[basin] = BACKGROUND<u64>;
  else if (!merges[basin]) shallowness[basin] = 0;
  else
    shallowness[basin] =
        ~depth_between(forest.floors[basin], forest.passes[Merge(merges[basin]).edge], encoding);
}

KERNEL pour_at_deepest(Forest forest, const u64* shallowness, const u32* basins, u32 wanted, u64* levels) {
  ITEM_OF_THREAD(rank, forest.count);
  const bool is_chosen = shallowness[rank] == 0 || (rank < wanted && !is_background(shallowness[rank]));
  if (is_chosen) levels[basins[rank]] = forest.floors[basins[rank]];
}
