// The edges of every level as a list, which is what the host reads.
#include "hough/edge.cuh"
#include "hough/outline.cuh"

// `Listed` in `listing.rs`.
struct Listed {
  i32 x;
  u32 edge;
};

// Which of the lanes' pixels have an edge with enough others near it for a chain. Those of noise seldom have.
// The warp looks around one edge at a time.
__device__ u32 may_be_chained(const EdgeMap& edges, i32 left, i32 y, u32 own_word) {
  constexpr i32 NEAR = LEAST_CHAIN - 1, SIDE = 2 * NEAR + 1;
  u32 kept = 0;
  for (u32 lanes = __ballot_sync(ALL_LANES, own_word != 0); lanes != 0; lanes &= lanes - 1) {
    const i32 lane = lowest_bit(lanes);
    i32 count = 0;
#pragma unroll
    for (i32 first = 0; first < SIDE * SIDE; first += WARP_LANES) {
      const i32 cell = first + lane_index();
      const u32 word = edges.word(left + lane + cell % SIDE - NEAR, y + cell / SIDE - NEAR);
      count += __popc(__ballot_sync(ALL_LANES, cell < SIDE * SIDE && word != 0));
    }
    kept |= u32(count >= LEAST_CHAIN) << lane;
  }
  return kept;
}

// Goes along a row with a pixel a lane. It loads far ahead, since the wait for that is most of the work.
template <typename Body>
__device__ void for_each_word(const EdgeMap& edges, i32 y, Body body) {
  constexpr i32 LOADS = 8;
  for (i32 start = 0; start < edges.size.width; start += LOADS * WARP_LANES) {
    u32 words[LOADS];
#pragma unroll
    for (i32 load = 0; load < LOADS; ++load) words[load] = edges.word(start + load * WARP_LANES + lane_index(), y);
#pragma unroll
    for (i32 load = 0; load < LOADS; ++load) {
      const i32 left = start + load * WARP_LANES;
      body(left + lane_index(), words[load], may_be_chained(edges, left, y, words[load]));
    }
  }
}

// A warp for each row of each level. It counts its edges, takes so much of the list, and fills that from
// left to right. `rows` gets where each part starts and ends.
KERNEL list_edges(Levels levels, u32 rows_a_frame, ulonglong2* rows, List<Listed> list) {
  const u32 row = thread_index() / WARP_LANES;
  if (row >= rows_a_frame) return;
  const EdgeMap* level = levels.of_frame(own_frame());
  i32 y = row;
  for (; y >= level->size.height; ++level) y -= level->size.height;
  const EdgeMap edges = *level;

  u32 count = 0;
  for_each_word(edges, y, [&](i32, u32, u32 kept) { count += __popc(kept); });
  u64 next = 0;
  if (lane_index() == 0) {
    next = atomicAdd(list.count, u64(count));
    rows[u64(own_frame()) * rows_a_frame + row] = {next, next + count};
  }
  next = __shfl_sync(ALL_LANES, next, 0);
  if (next + count > list.capacity) return;

  for_each_word(edges, y, [&](i32 x, u32 word, u32 kept) {
    if (kept >> lane_index() & 1) list.items[next + __popc(kept & bits_below(lane_index()))] = {x, word};
    next += __popc(kept);
  });
}
