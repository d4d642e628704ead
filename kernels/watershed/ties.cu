// Links the pending voxels. Most need only one look. The others are sorted by (key, step), and each depends
// only on earlier ones, so a thread can simply try again until those are linked.
#include "common/ranked_set.cuh"
#include "watershed/flood.cuh"
#include "watershed/verdicts.cuh"

// A comparison that follows no more links than this is not worth remembering.
constexpr u32 FEW_LINKS = 2;

__device__ u32 link_of(const Flood& flood, u32 voxel) {
  return static_cast<volatile u32*>(flood.links)[voxel];
}

// The least step among the lowest neighbours, and the directions that have it.
using Candidates = Lowest<u32>;

template <typename Key>
__device__ Candidates find_candidates(const Lattice& lattice, const Key* keys, const Flood& flood,
                                      u32 voxel) {
  Candidates best{UNKNOWN, 0};
  const u32 lowest = lowest_neighbours(lattice, keys, voxel).directions;
  lattice.gather(voxel, lowest, from(flood.steps), [&](u32 step, u32 bit) { best.offer(step, bit); });
  return best;
}

// When the flood reaches `a`, beside `b`, and how many `links` it followed to tell. Chains that cross a
// plateau in the same number of steps differ only after it. With no `verdicts` to help, it gives up where
// two chains go on in step down a slope.
template <typename Key>
__device__ Order follow(const Lattice& lattice, const Key* keys, const Flood& flood, const Verdicts* verdicts,
                        u32 a, u32 b, u32& links) {
  const auto by = [](auto first, auto second) { return first < second ? Order::NOT_LATER : Order::LATER; };
  for (u32 child_a = UNKNOWN, child_b = UNKNOWN; a != b; ++links) {
    if (keys[a] != keys[b]) return by(keys[a], keys[b]);
    const u32 step_a = flood.steps[a], step_b = flood.steps[b];
    if (step_a != step_b) return by(step_a, step_b);
    if (step_a == MARKER) return by(a, b);
    if (child_a != UNKNOWN) {
      // A voxel's parent is the earliest of its neighbours, so this comparison may have been made already.
      if (lattice.are_neighbours(child_a, b)) return Order::NOT_LATER;
      if (lattice.are_neighbours(child_b, a)) return Order::LATER;
      if (!verdicts) return Order::UNDECIDED;
    }
    const Order known = verdicts ? verdicts->recall(a, b) : Order::UNDECIDED;
    if (known != Order::UNDECIDED) return known;
    child_a = step_a == SHORE ? a : UNKNOWN, child_b = b;
    a = link_of(flood, a), b = link_of(flood, b);
    if (a == UNKNOWN || b == UNKNOWN) return Order::MUST_WAIT;
  }
  return Order::NOT_LATER;
}

template <typename Key>
__device__ Order compare(const Lattice& lattice, const Key* keys, const Flood& flood,
                         const Verdicts* verdicts, u32 a, u32 b) {
  u32 links = 0;
  const Order order = follow(lattice, keys, flood, verdicts, a, b, links);
  if (!verdicts || links <= FEW_LINKS || order == Order::MUST_WAIT) return order;
  for (; links > 0; --links, a = link_of(flood, a), b = link_of(flood, b)) verdicts->remember(a, b, order);
  return order;
}

// The voxel's link, or UNKNOWN if it must wait, or needs the `verdicts` and has none.
template <typename Key>
__device__ u32 try_link(const Lattice& lattice, const Key* keys, const Flood& flood, const Verdicts* verdicts,
                        u32 voxel, Candidates candidates, bool inherits) {
  const auto offer = [&](u32 candidate) { return inherits ? link_of(flood, candidate) : candidate; };

  // Most ties end here, after one round of loads: all offers are the same, or are markers.
  u32 best = UNKNOWN, greatest = 0;
  lattice.gather(voxel, candidates.directions, offer,
                 [&](u32 offered, u32) { best = min(best, offered), greatest = max(greatest, offered); });
  if (greatest == UNKNOWN || greatest == best) return greatest;
  if (candidates.key == MARKER) return best;

  // On an even slope the winner is known to beat each of the others at once, and they are not known to
  // beat each other. So a first round finds it without following any chain far.
  bool undecided = true;
  for (u32 round = 0; round < (verdicts ? 2 : 1) && undecided; ++round) {
    undecided = false;
    for (u32 rest = candidates.directions; rest; rest &= rest - 1) {
      const u32 offered = offer(lattice.neighbour(voxel, lowest_bit(rest)));
      const Order order = compare(lattice, keys, flood, round == 1 ? verdicts : nullptr, best, offered);
      if (order == Order::MUST_WAIT) return UNKNOWN;
      if (order == Order::LATER) best = offered;
      undecided |= order == Order::UNDECIDED;
    }
  }
  return undecided ? UNKNOWN : best;
}

// Tries once to link each of the queue's first `tied` voxels, which are on the shore, and records the places
// of all that are still pending.
KERNEL_WITH_BLOCKS(4)
break_easy_ties(Lattice lattice, Relief relief, Flood flood, u32 tied, u32 queued, RankedSet pending) {
  if (warp_is_past(queued)) return;
  u32 link = 0;
  if (thread_index() < tied) {
    const u32 voxel = flood.queue[thread_index()];
    flood.links[voxel] = link = relief.visit([&](auto* keys) {
      return try_link(lattice, keys, flood, nullptr, voxel, find_candidates(lattice, keys, flood, voxel),
                      false);
    });
  } else if (thread_index() < queued) {
    link = flood.links[flood.queue[thread_index()]];
  }
  pending.record(thread_index(), link == UNKNOWN);
}

KERNEL keep_pending(const u32* queue, u32 queued, RankedSet pending, u32* kept) {
  ITEM_OF_THREAD(place, queued);
  if (pending.contains(place)) kept[pending.rank(place)] = queue[place];
}

// `Tickets` in gpu/kernels.rs. Blocks take their share of the queue in the order in which they start, so
// that whatever a block waits for is running or done.
struct Tickets {
  // The GPU's clock when the launch began. It starts as zero.
  u64 started;
  u64 taken;

  static constexpr u32 NONE = ~0u;

  // A desktop's watchdog kills a long launch, so a block that starts late leaves its share to the next.
  __device__ u32 take() {
    constexpr i64 MOST_NANOSECONDS = 200'000'000;
    u64 now, first = __ldcg(&started);
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    if (!first) first = atomicCAS(&started, 0, now);
    return first && i64(now - first) > MOST_NANOSECONDS ? NONE : atomicAdd(&taken, 1);
  }
};

KERNEL_WITH_BLOCKS(3)
break_ties(Lattice lattice, Relief relief, Flood flood, Verdicts verdicts, u32 pending, Tickets* tickets) {
  __shared__ u32 ticket;
  if (threadIdx.x == 0) ticket = tickets->take();
  __syncthreads();
  if (ticket == Tickets::NONE) return;
  const u64 item = u64(ticket) * BLOCK_THREADS + threadIdx.x;
  const u32 voxel = item < pending ? flood.queue[item] : 0;
  bool waiting = item < pending;

  relief.visit([&](auto* keys) {
    const Candidates candidates = waiting ? find_candidates(lattice, keys, flood, voxel) : Candidates{};
    const bool inherits = candidates.key >= PLATEAU && flood.steps[voxel] >= PLATEAU;

    // One thread polls for a block that is far ahead of the flood, which keeps the memory free for the
    // others.
    if (threadIdx.x == 0 && inherits) {
      while (link_of(flood, lattice.neighbour(voxel, lowest_bit(candidates.directions))) == UNKNOWN) {
      }
    }
    __syncthreads();

    while (__any_sync(ALL_LANES, waiting)) {
      const u32 link =
          waiting ? try_link(lattice, keys, flood, &verdicts, voxel, candidates, inherits) : UNKNOWN;
      if (link == UNKNOWN) continue;
      static_cast<volatile u32*>(flood.links)[voxel] = link;
      waiting = false;
    }
  });
}
