// The edges of every level as a list, which is what the host reads.
#include "hough/edge.cuh"
#include "hough/outline.cuh"

// `Listed` in `listing.rs`.
struct Listed {
  i32 x;
  u32 edge;
};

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
#pragma unroll 8
  for (i32 left = 0; left < edges.size.width; left += WARP_LANES)
    count += __popc(__ballot_sync(ALL_LANES, edges.get(left + lane_index(), y).strength > 0));
  u64 next = 0;
  if (lane_index() == 0) {
    next = atomicAdd(list.count, u64(count));
    rows[u64(own_frame()) * rows_a_frame + row] = {next, next + count};
  }
  next = __shfl_sync(ALL_LANES, next, 0);
  if (next + count > list.capacity) return;

#pragma unroll 8
  for (i32 left = 0; left < edges.size.width; left += WARP_LANES) {
    const i32 x = left + lane_index();
    const Edge edge = edges.get(x, y);
    const u32 present = __ballot_sync(ALL_LANES, edge.strength > 0);
    if (edge.strength > 0) list.items[next + __popc(present & bits_below(lane_index()))] = {x, edge.pack()};
    next += __popc(present);
  }
}
