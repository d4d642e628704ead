// The search of plateaus.cu while its frontier is narrow, as in a corridor. One block does round after
// round, with no launch between them, and settles in shared memory who reaches a voxel.
#pragma once

#include "watershed/flood.cuh"

// `Frontier` in gpu/kernels.rs: a stretch of the queue.
struct Frontier {
  u32 first, count;
};

// `SEARCH_THREADS` in gpu/kernels.rs.
constexpr u32 SEARCH_THREADS = 1024;

// It lives in shared memory, and the whole block calls `run`.
class NarrowSearch {
 public:
  static constexpr u32 WIDEST = 208;

  // Advances until the frontier is empty or too wide, or for MOST_ROUNDS, and returns it.
  __device__ Frontier run(const Lattice& lattice, const Flood& flood, Frontier frontier) {
    for (u32 slot = threadIdx.x; slot < SLOTS; slot += SEARCH_THREADS) reached[slot] = {VACANT, UNKNOWN};
    if (threadIdx.x < frontier.count) {
      const u32 voxel = flood.queue[frontier.first + threadIdx.x];
      const u32 link = flood.steps[voxel] % 2 == MARKER ? flood.links[voxel] : UNKNOWN;
      members[threadIdx.x] = {voxel, link, lattice.directions(voxel)};
    }
    if (threadIdx.x == 0) reached_count = 0;

    // The count only grows, so it needs no barrier for a reset.
    const u32 offset = lattice.neighbour(0, lane_index());
    u32 even_step = flood.steps[flood.queue[frontier.first]] & ~1u, earlier = 0;
    for (u32 round = 0; round < MOST_ROUNDS && frontier.count > 0 && frontier.count <= WIDEST; ++round) {
      __syncthreads();
      // A warp for each member, and a lane for each direction.
      for (u32 place = warp_in_block(); place < frontier.count; place += SEARCH_THREADS / WARP_LANES) {
        const Member member = members[place];
        if (member.directions >> lane_index() & 1 && flood.steps[member.voxel + offset] == UNKNOWN)
          reach(member.voxel + offset, member.link, earlier);
      }
      __syncthreads();
      frontier = {frontier.first + frontier.count, reached_count - earlier};
      earlier += frontier.count, even_step += 2;
      for (u32 place = threadIdx.x; place < frontier.count; place += SEARCH_THREADS)
        settle(lattice, flood, frontier, place, even_step);
    }
    return frontier;
  }

 private:
  // About 10 ms. A desktop's watchdog kills a launch that runs for seconds.
  static constexpr u32 MOST_ROUNDS = 4096;

  // A member's parent has visited all but 19 of its neighbours, so the table never fills.
  static constexpr u32 SLOT_BITS = 12, SLOTS = 1 << SLOT_BITS;
  static_assert(19 * WIDEST < SLOTS);
  static constexpr u32 VACANT = ~0u;

  // The link is UNKNOWN if the step is odd, so the least link also gives the least step.
  struct alignas(16) Member {
    u32 voxel, link, directions;
  } members[WIDEST];
  // A hash table of the voxels that this round reaches, and a list of their slots.
  struct alignas(8) Reached {
    u32 voxel, link;
  } reached[SLOTS];
  u16 reached_slots[SLOTS];
  u32 reached_count;

  __device__ void reach(u32 voxel, u32 link, u32 earlier) {
    u32 slot = voxel * 0x9e3779b1 >> (32 - SLOT_BITS), owner;
    while ((owner = atomicCAS(&reached[slot].voxel, VACANT, voxel)) != VACANT && owner != voxel)
      slot = (slot + 1) % SLOTS;
    atomicMin(&reached[slot].link, link);
    if (owner == VACANT) reached_slots[atomicAdd(&reached_count, 1) - earlier] = slot;
  }

  // Moves a voxel from the table to the frontier.
  __device__ void settle(const Lattice& lattice, const Flood& flood, Frontier frontier, u32 place,
                         u32 even_step) {
    const auto [voxel, link] = reached[reached_slots[place]];
    reached[reached_slots[place]] = {VACANT, UNKNOWN};
    flood.steps[voxel] = even_step + (link == UNKNOWN);
    flood.links[voxel] = link;
    flood.queue[frontier.first + place] = voxel;
    if (place < WIDEST) members[place] = {voxel, link, lattice.directions(voxel)};
  }
};
