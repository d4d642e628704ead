// Links the pending voxels, in one launch. The queue is sorted by (key, step), and a voxel depends
// only on earlier ones, so a thread can simply try again until those are linked.
#include "watershed/flood.cuh"

__device__ u32 link_of(const Flood& flood, u32 voxel) { return static_cast<volatile u32*>(flood.links)[voxel]; }

// The least step among the lowest neighbours, and the directions that have it.
using Candidates = Lowest<u32>;

template <typename Key>
__device__ Candidates find_candidates(const Lattice& lattice, const Key* keys, const Flood& flood, u32 voxel) {
  Candidates best{UNKNOWN, 0};
  const u32 lowest = lowest_neighbours(lattice, keys, voxel).directions;
  lattice.gather(voxel, lowest, from(flood.steps), [&](u32 step, u32 bit) { best.offer(step, bit); });
  return best;
}

// Of two voxels with the same key and step, the one that the flood reaches first; UNKNOWN if a link
// on the way is. Chains that cross a plateau in the same number of steps differ only after it.
template <typename Key>
__device__ u32 earlier_of(const Key* keys, const Flood& flood, const u32 first, const u32 second) {
  for (u32 a = first, b = second; a != b;) {
    if (keys[a] != keys[b]) return keys[a] < keys[b] ? first : second;
    const u32 step_a = flood.steps[a], step_b = flood.steps[b];
    if (step_a != step_b) return step_a < step_b ? first : second;
    if (step_a == MARKER) return a < b ? first : second;
    a = link_of(flood, a), b = link_of(flood, b);
    if (a == UNKNOWN || b == UNKNOWN) return UNKNOWN;
  }
  return first;
}

// The voxel's link, or UNKNOWN if it must wait.
template <typename Key>
__device__ u32 try_link(const Lattice& lattice, const Key* keys, const Flood& flood, u32 voxel, Candidates candidates,
                        bool inherits) {
  const auto offer = [&](u32 candidate) { return inherits ? link_of(flood, candidate) : candidate; };

  // Most ties end here, after one round of loads: all offers are the same, or are markers.
  u32 least = UNKNOWN, greatest = 0;
  lattice.gather(voxel, candidates.directions, offer, [&](u32 offered, u32) {
    least = min(least, offered), greatest = max(greatest, offered);
  });
  if (greatest == UNKNOWN || greatest == least) return greatest;
  if (candidates.key == MARKER) return least;

  u32 best = least;
  for (u32 rest = candidates.directions; rest && best != UNKNOWN; rest &= rest - 1) {
    best = earlier_of(keys, flood, best, offer(lattice.neighbour(voxel, lowest_bit(rest))));
  }
  return best;
}

// `tickets` starts at zero. Blocks take their share of the queue in the order in which they start,
// so that whatever a block waits for is running or done.
KERNEL_WITH_BLOCKS(3) break_ties(Lattice lattice, Relief relief, Flood flood, u32 pending, u32* tickets) {
  __shared__ u32 ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
  __syncthreads();
  const u64 item = u64(ticket) * BLOCK_THREADS + threadIdx.x;
  const u32 voxel = item < pending ? flood.queue[item] : 0;
  bool waiting = item < pending && link_of(flood, voxel) == UNKNOWN;

  relief.visit([&](auto* keys) {
    const Candidates candidates = waiting ? find_candidates(lattice, keys, flood, voxel) : Candidates{};
    const bool inherits = candidates.key >= PLATEAU && flood.steps[voxel] >= PLATEAU;

    // One thread polls for a block that is far ahead of the flood, which keeps the memory free for the others.
    if (threadIdx.x == 0 && inherits) {
      while (link_of(flood, lattice.neighbour(voxel, lowest_bit(candidates.directions))) == UNKNOWN) {}
    }
    __syncthreads();

    while (__any_sync(ALL_LANES, waiting)) {
      const u32 link = waiting ? try_link(lattice, keys, flood, voxel, candidates, inherits) : UNKNOWN;
      if (link == UNKNOWN) continue;
      static_cast<volatile u32*>(flood.links)[voxel] = link;
      waiting = false;
    }
  });
}
