// Orders the sites along a Hilbert curve and builds their tree, as in hilbert.rs and tree.rs.
#include "lloyd/sites.cuh"

// The bits of each coordinate in one key.
constexpr u32 BITS = 21;

struct Curve {
  Vec corner;
  double steps_per_unit;

  // The place of the point's cell on the curve; with `fine`, its place inside that cell.
  __device__ u64 key(Vec point, bool fine) const {
    const Vec steps = (point - corner) * steps_per_unit;
    const auto digits = [&](double at) {
      return u32(min(u64(fmax(at, 0.0)), (1ull << 2 * BITS) - 1) >> (fine ? 0 : BITS));
    };
    u32 axes[3] = {digits(steps.x), digits(steps.y), digits(steps.z)};
    u64 key = 0;
    for (int bit = BITS - 1; bit >= 0; --bit) {
      for (u32& axis : axes) {
        const u32 is_set = axis >> bit & 1, swapped = is_set ? 0 : (axes[0] ^ axis) & bits_below(bit);
        key = key << 1 | (is_set ^ (key & 1));
        // Reflect the first axis below this bit, or swap it with this one.
        axes[0] ^= is_set ? bits_below(bit) : swapped;
        axis ^= swapped;
      }
    }
    return key;
  }
};

KERNEL wrap_sites(const Vec* positions, u32 count, const __grid_constant__ Enclosure enclosure,
                  Vec* wrapped) {
  const u64 site = thread_index();
  if (site < count) wrapped[site] = enclosure.wrapped(positions[site]);
}

// With `restart`, the indices first become the input's order.
KERNEL key_sites(const Vec* positions, u32 count, Curve curve, u32 fine, u32 restart, u32* indices,
                 u64* keys) {
  const u64 rank = thread_index();
  if (rank >= count) return;
  if (restart) indices[rank] = rank;
  keys[rank] = curve.key(positions[indices[rank]], fine);
}

// Whether a whole leaf's worth of sites share a key, so that the fine keys are needed.
KERNEL find_crowding(const u64* sorted_keys, u32 count, u32* is_crowded) {
  const u64 rank = thread_index();
  if (rank + WARP_LANES < count && sorted_keys[rank] == sorted_keys[rank + WARP_LANES]) *is_crowded = 1;
}

// Writes one node's box and greatest weight from those of its children, a lane each.
__device__ void write_node(Bounds bounds, double weight, bool exists, u64 node, Bounds* boxes,
                           double* heaviest_in) {
  bounds = warp_union(bounds);
  weight = warp_reduce(weight, [](double a, double b) { return fmax(a, b); });
  if (exists && lane_index() == 0) boxes[node] = bounds, heaviest_in[node] = weight;
}

// A warp a leaf.
KERNEL gather_sites(const Vec* positions, const double* weights, const u32* indices, u32 count, Site* sites,
                    Bounds* boxes, double* heaviest_in) {
  const u64 rank = thread_index();
  // A lane past the end repeats the last site.
  const u32 index = indices[min(rank, u64(count) - 1)];
  const Site site{positions[index], weights[index]};
  if (rank < count) sites[rank] = site;
  write_node({site.position, site.position}, site.weight, rank < count, rank / WARP_LANES, boxes,
             heaviest_in);
}

// A warp a node. The level's `count` boxes start at `first`, and their parents follow them.
KERNEL bound_level(Bounds* boxes, double* heaviest_in, u32 first, u32 count) {
  const u64 child = thread_index(), place = first + min(child, u64(count) - 1);
  write_node(boxes[place], heaviest_in[place], child < count, first + count + child / WARP_LANES, boxes,
             heaviest_in);
}
