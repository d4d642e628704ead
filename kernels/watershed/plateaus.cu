// The steps of the plateaus' voxels, by one breadth-first search over all plateaus. It links most of them
// too. An even step leads to a marker on the plateau, where the first in raster order wins. An odd one
// leads to the shore, and leaves no choice if all of its shortest ways end in the same voxel.
#include "watershed/narrow.cuh"

// Queues the plateau voxels beside a marker or a shore. Reads race with other threads' writes by
// design: UNKNOWN and a new step are both ignored.
KERNEL_WITH_BLOCKS(4) start_plateaus(Lattice lattice, Relief relief, Flood flood, Frontier* frontier) {
  const Column column(lattice);
  u32 unknown = 0, started = 0;
  if (column.is_inside) {
#pragma unroll 8
    for (u32 row = 0; row < column.rows; ++row)
      unknown |= u32(flood.steps[column.voxel(row)] == UNKNOWN) << row;
  }
  for (; unknown; unknown &= unknown - 1) {
    const u32 row = lowest_bit(unknown);
    const u32 voxel = column.voxel(row);
    const u32 equals = relief.visit([&](auto* keys) { return equal_neighbours(lattice, keys, voxel); });
    Lowest<u32> least{PLATEAU, 0};
    lattice.gather(voxel, equals, from(flood.steps), [&](u32 step, u32 bit) { least.offer(step, bit); });
    if (least.key == PLATEAU) continue;
    flood.steps[voxel] = least.key + 2;
    if (least.key == MARKER || __popc(least.directions) == 1)
      flood.links[voxel] = lattice.neighbour(voxel, lowest_bit(least.directions));
    started |= 1u << row;
  }
  enqueue(column, started, flood.queue + frontier->first, &frontier->count);
}

// The link that all of these lanes offer, or else UNKNOWN.
__device__ u32 common_link(u32 lanes, u32 offer) {
  const u32 first = __shfl_sync(ALL_LANES, offer, lowest_bit(lanes));
  return __ballot_sync(ALL_LANES, offer != first) & lanes ? UNKNOWN : first;
}

// Queues the frontier's unvisited neighbours after it, counting them in `*added`. A warp takes VOXELS
// at a time, with a lane for each direction. Two plateau voxels that touch are equally high, so the
// relief is not needed.
template <u32 VOXELS>
__device__ void expand(Lattice lattice, Flood flood, Frontier frontier, u32* added) {
  constexpr u32 IN_FLIGHT = 2;
  const u32 warp = thread_index() / WARP_LANES, warps = gridDim.x * SEARCH_THREADS / WARP_LANES;
  const u32 offset = lattice.neighbour(0, lane_index());
  for (u64 first = warp * VOXELS; first < frontier.count; first += warps * VOXELS) {
    const bool has_voxel = lane_index() < VOXELS && first + lane_index() < frontier.count;
    const u32 own = has_voxel ? flood.queue[frontier.first + first + lane_index()] : 0;
    const u32 own_directions = has_voxel ? lattice.directions(own) : 0;
    const u32 own_step = has_voxel ? __ldcg(&flood.steps[own]) : MARKER, own_link = __ldcg(&flood.links[own]);

    u32 claimed = 0, inherited = UNKNOWN;
    for (u32 batch = 0; batch < VOXELS; batch += IN_FLIGHT) {
      u32 neighbours[IN_FLIGHT], seen[IN_FLIGHT], offering[IN_FLIGHT], offers[IN_FLIGHT];
      for (u32 i = 0; i < IN_FLIGHT; ++i) {
        neighbours[i] = __shfl_sync(ALL_LANES, own, batch + i) + offset;
        seen[i] = __shfl_sync(ALL_LANES, own_directions, batch + i) >> lane_index() & 1
                      ? __ldcg(&flood.steps[neighbours[i]])
                      : MARKER;
      }
      for (u32 i = 0; i < IN_FLIGHT; ++i) {
        const u32 step = __shfl_sync(ALL_LANES, own_step, batch + i) + 2,
                  link = __shfl_sync(ALL_LANES, own_link, batch + i);
        const bool has_offer = step % 2 == SHORE && step > SHORE + 4 && seen[i] == step - 4;
        offering[i] = __ballot_sync(ALL_LANES, has_offer);
        offers[i] = has_offer ? __ldcg(&flood.links[neighbours[i]]) : UNKNOWN;
        if (seen[i] >= step && step % 2 == MARKER) atomicMin(&flood.links[neighbours[i]], link);
        // The minimum, since an even and an odd step reach a voxel in the same round.
        if (seen[i] > step) seen[i] = atomicMin(&flood.steps[neighbours[i]], step);
      }
      for (u32 i = 0; i < IN_FLIGHT; ++i) {
        claimed |= u32(seen[i] == UNKNOWN) << (batch + i);
        const u32 link = common_link(offering[i], offers[i]);
        if (lane_index() == batch + i) inherited = link;
      }
    }
    if (inherited != UNKNOWN) flood.links[own] = inherited;

    u32 place = frontier.first + frontier.count + reserve(added, __popc(claimed));
    for (u32 i = 0; i < VOXELS; ++i) {
      const u32 neighbour = __shfl_sync(ALL_LANES, own, i) + offset;
      if (claimed >> i & 1) flood.queue[place++] = neighbour;
    }
  }
}

// Advances at least one round. Launches take turns on a ring of three frontiers: one is read, one is
// counted into, and one is cleared for the next launch, so the host need not wait between them.
extern "C" __global__ __launch_bounds__(SEARCH_THREADS, 2) void advance_plateaus(Lattice lattice, Flood flood,
                                                                                 Frontier* ring, u32 turn) {
  const Frontier frontier = ring[turn % 3];
  Frontier& next = ring[(turn + 1) % 3];
  if (thread_index() == 0) ring[(turn + 2) % 3].count = 0;

  if (frontier.count > NarrowSearch::WIDEST) {
    if (thread_index() == 0) next.first = frontier.first + frontier.count;
    // Few voxels a warp, as long as there are warps to spare.
    if (frontier.count <= gridDim.x * SEARCH_THREADS / 2) expand<4>(lattice, flood, frontier, &next.count);
    else expand<WARP_LANES>(lattice, flood, frontier, &next.count);
  } else if (blockIdx.x == 0) {
    __shared__ NarrowSearch search;
    const Frontier last = frontier.count > 0 ? search.run(lattice, flood, frontier) : frontier;
    if (threadIdx.x == 0) next = last;
  }
}
