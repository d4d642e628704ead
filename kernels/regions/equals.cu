// The joins of a set in which only equal values belong together.
#include "common/samples.cuh"
#include "regions/planes.cuh"

// Keeps the contacts between equal values, and counts the runs again. A warp a word, a lane a pixel.
KERNEL join_equal_values(Samples mask, Runs runs, u32 channels, Joins* joins, u32* run_counts) {
  if (thread_index() / WARP_LANES >= runs.rows * runs.columns) return;
  const u32 index = thread_index() / WARP_LANES, width = runs.lattice.width;
  const Place place{index / runs.columns, index % runs.columns};
  const Joins contacts = runs.contacts(place);
  const u64 pixel = place.row * width + place.column * 32 + lane_index();

  const Joins equal = mask.visit([&](auto* samples) {
    const auto equal_among = [&](u32 touching, u64 back) {
      bool is_equal = touching >> lane_index() & 1;
      for (u32 channel = 0; is_equal && channel < (channels < 3 ? 1 : 3); ++channel)
        is_equal = samples[pixel * channels + channel] == samples[(pixel - back) * channels + channel];
      return __ballot_sync(ALL_LANES, is_equal);
    };
    return Joins{equal_among(contacts.left, 1), equal_among(contacts.up, width),
                 equal_among(contacts.up_left, width + 1ull), equal_among(contacts.up_right, width - 1)};
  });
  if (lane_index() != 0) return;
  joins[index] = equal;
  run_counts[index] = Word(runs.set(place), equal.left).run_count();
}

// As connect_planes, for one value a voxel.
KERNEL connect_planes_by_value(Samples mask, Runs runs, u32* parents) {
  runs.for_each_member([&](u32 voxel, u32 row, u32 x) {
    if (row < runs.lattice.height) return;
    Lattice all = runs.lattice;
    all.neighbours = bits_below(2 * PLANE_DIRECTIONS);
    u32 equals = all.directions(voxel);
    mask.visit([&](auto* samples) {
#pragma unroll 1
      for (u32 left = equals; left; left &= left - 1) {
        if (samples[all.neighbour(voxel, lowest_bit(left))] != samples[voxel]) equals ^= left & -left;
      }
    });
    const auto alike = [&](int dx, int dy, int dz) { return equals >> (13 + 9 * dz + 3 * dy + dx) & 1; };
    join_to_plane_before(runs, row, x, 1, alike, parents);
  });
}
