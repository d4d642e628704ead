// The steps of the plateaus' voxels, by one breadth-first search over all plateaus.
#include "common/ranked_set.cuh"
#include "watershed/flood.cuh"

// `Frontier` in gpu/kernels.rs: a stretch of the queue.
struct Frontier {
  u32 first, count;
};

// A frontier this small is faster in one block, which needs no launch for each step.
constexpr u32 ONE_BLOCK_FRONTIER = 4 * BLOCK_THREADS;

// Queues the plateau voxels beside a marker or a shore. Reads race with other threads' writes by
// design: UNKNOWN and a new step are both ignored.
STENCIL_KERNEL start_plateaus(Lattice lattice, Relief relief, Flood flood, Frontier* frontier) {
  if (warp_is_past(lattice.count())) return;
  const u32 voxel = thread_index();
  u32 least = PLATEAU;
  if (thread_index() < lattice.count() && flood.steps[voxel] == UNKNOWN) {
    const u32 equals = relief.visit([&](auto* keys) { return equal_neighbours(lattice, keys, voxel); });
    lattice.gather(voxel, equals, from(flood.steps), [&](u32 step, u32) { least = min(least, step); });
  }
  const u32 place = reserve(&frontier->count, least < PLATEAU);
  if (least == PLATEAU) return;
  flood.steps[voxel] = least + 2;
  flood.queue[frontier->first + place] = voxel;
}

// Queues the frontier's unvisited neighbours after it, counting them in `*added`. Two plateau voxels
// that touch are equally high, so the relief is not needed.
__device__ void expand(Lattice lattice, Flood flood, Frontier frontier, u32 thread, u32 threads, u32* added) {
  for (u64 item = thread; item - lane_index() < frontier.count; item += threads) {
    u32 voxel = 0, claimed = 0;
    if (item < frontier.count) {
      voxel = flood.queue[frontier.first + item];
      const u32 step = __ldcg(&flood.steps[voxel]) + 2;
      const u32 farther = lattice.select(voxel, lattice.directions(voxel), from(flood.steps), [&](u32 other) { return other > step; });
      // The minimum, since an even and an odd step reach a voxel in the same round.
      const auto lower = [&](i64 neighbour) { return atomicMin(&flood.steps[neighbour], step); };
      claimed = lattice.select(voxel, farther, lower, [](u32 old) { return old == UNKNOWN; });
    }
    u32 place = frontier.first + frontier.count + reserve(added, __popc(claimed));
    for (; claimed; claimed &= claimed - 1) flood.queue[place++] = lattice.neighbour(voxel, lowest_bit(claimed));
  }
}

// Advances at least one round. Launches take turns on a ring of three frontiers: one is read, one is
// counted into, and one is cleared for the next launch, so the host need not wait between them.
STENCIL_KERNEL advance_plateaus(Lattice lattice, Flood flood, Frontier* ring, u32 turn) {
  Frontier frontier = ring[turn % 3];
  Frontier& next = ring[(turn + 1) % 3];
  if (thread_index() == 0) ring[(turn + 2) % 3].count = 0;

  if (frontier.count > ONE_BLOCK_FRONTIER) {
    if (thread_index() == 0) next.first = frontier.first + frontier.count;
    expand(lattice, flood, frontier, thread_index(), gridDim.x * BLOCK_THREADS, &next.count);
  } else if (blockIdx.x == 0) {
    __shared__ u32 added;
    while (frontier.count > 0 && frontier.count <= ONE_BLOCK_FRONTIER) {
      if (threadIdx.x == 0) added = 0;
      __syncthreads();
      expand(lattice, flood, frontier, threadIdx.x, BLOCK_THREADS, &added);
      __syncthreads();
      frontier = {frontier.first + frontier.count, added};
      __syncthreads();
    }
    if (threadIdx.x == 0) next = frontier;
  }
}
