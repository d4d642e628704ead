// Merges, drops and renumbers the regions. Tables have an entry for each label and for 0.
#include "common/ranked_set.cuh"
#include "regions/tally.cuh"
#include "watershed/basins.cuh"

struct Census {
  u32 size, touches_border;

  __device__ void add_to(Census& total) const {
    atomicAdd(&total.size, size);
    grow(total.touches_border, touches_border);
  }
};

// Both tables start as zeros.
KERNEL take_census(Lattice lattice, const u32* labels, u32* sizes, u32* touches_border) {
  const uint3 corner = Tile(lattice).corner;
  const auto add = [&](Census& part, u32, u32, uint3 place) {
    ++part.size;
    part.touches_border |= lattice.on_border({corner.x + place.x, corner.y + place.y, corner.z + place.z});
  };
  tally<Census>(lattice, label_in(labels), add, [&](u32 label, const Census& part) {
    atomicAdd(&sizes[label], part.size);
    grow(touches_border[label], part.touches_border);
  });
}

// Each small region follows its lowest pass. Of two that choose each other the larger stays, then the first.
KERNEL follow_if_small(const u32* across, const u32* sizes, u32 min_voxels, u32 count, u32* groups,
                       u32* any_followed) {
  ITEM_OF_THREAD(label, count);
  const u32 other = across[label];
  if (other == NO_GROUP || sizes[label] >= min_voxels) return;
  const bool is_senior = sizes[label] != sizes[other] ? sizes[label] > sizes[other] : label < other;
  if (across[other] == label && is_senior) return;
  groups[label] = other;
  *any_followed = 1;
}

// Maps the regions that are too small, or on the border if `clear_border`, to 0.
KERNEL map_dropped_to_zero(const u32* sizes, const u32* touches_border, u32 min_voxels, u32 clear_border,
                           u32 count, u32* new_labels) {
  ITEM_OF_THREAD(label, count);
  new_labels[label] = sizes[label] < min_voxels || (clear_border && touches_border[label]) ? 0 : label;
}

// Label 0 counts as present, and so stays 0.
KERNEL record_present(const u32* sizes, u32 count, RankedSet present) {
  if (warp_is_past(count)) return;
  const u64 label = thread_index();
  present.record(label, label == 0 || (label < count && sizes[label] > 0));
}

KERNEL number_present(RankedSet present, u32 count, u32* new_labels, u32* old_labels) {
  ITEM_OF_THREAD(label, count);
  new_labels[label] = present.rank(label);
  if (present.contains(label)) old_labels[present.rank(label)] = label;
}
