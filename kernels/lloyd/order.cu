// Orders the sites along a Hilbert curve and builds their tree, as in hilbert.rs and tree.rs.
#include "lloyd/tree.cuh"

// The bits of each coordinate in one key.
constexpr u32 BITS = 21;

struct Curve {
  Vec corner;
  double steps_per_unit;

  // The place of the point's cell on the curve; with `fine`, its place inside that cell.
  __device__ u64 key(Vec point, bool fine) const {
    const Vec steps = (point - corner) * steps_per_unit;
    const auto digits = [&](double at) { return u32(min(u64(fmax(at, 0.0)), (1ull << 2 * BITS) - 1) >> (fine ? 0 : BITS)); };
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

// With `restart`, the indices first become the input's order.
KERNEL key_sites(const Vec* positions, u32 count, Curve curve, u32 fine, u32 restart, u32* indices, u64* keys) {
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

// A warp a leaf.
KERNEL gather_sites(const Vec* positions, const double* weights, const u32* indices, u32 count, Site* sites, Bounds* boxes) {
  const u64 rank = thread_index();
  Bounds bounds = Bounds::empty();
  if (rank < count) {
    sites[rank] = {positions[indices[rank]], weights[indices[rank]]};
    bounds = bounds.with(sites[rank].position);
  }
  bounds = warp_union(bounds);
  if (rank < count && lane_index() == 0) boxes[rank / WARP_LANES] = bounds;
}

// A warp a node. The level's `count` boxes start at `first`, and their parents follow them.
KERNEL bound_level(Bounds* boxes, u32 first, u32 count) {
  const u64 child = thread_index();
  const Bounds bounds = warp_union(child < count ? boxes[first + child] : Bounds::empty());
  if (child < count && lane_index() == 0) boxes[first + count + child / WARP_LANES] = bounds;
}
