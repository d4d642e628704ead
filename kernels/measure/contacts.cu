// The faces between each two regions, summed in a hash table and then put in order.
#include "common/ranked_set.cuh"
#include "regions/tally.cuh"

// `Contact` in contact.rs. A free slot is all zeros.
struct Contact {
  u64 pair, positions[3], throat;
  u32 faces[3], padding;
};

// Some faces of one tile that are across one axis, counted from the tile's corner.
struct Faces {
  u64 throat;
  u32 count, positions[3];

  __device__ void add_to(Faces& total) const {
    grow(total.throat, throat);
    atomicAdd(&total.count, count);
    for (u32 axis = 0; axis < 3; ++axis) atomicAdd(&total.positions[axis], positions[axis]);
  }
};

// The layer of the grid is the axis. `squares` are the bits of the squared distances, or null.
KERNEL sum_contacts(Lattice lattice, const u32* labels, const u64* squares, Contact* table, u32 slots,
                    u32* is_full) {
  const u32 axis = blockIdx.y, stride = axis == 0 ? 1 : lattice.width * (axis == 1 ? 1 : lattice.height);
  const auto pair_at = [&](u32 voxel, uint3 place) -> u64 {
    if ((axis == 0 ? place.x : axis == 1 ? place.y : place.z) == 0) return 0;
    const u32 a = __ldg(&labels[voxel]), b = __ldg(&labels[voxel - stride]);
    return a && b && a != b ? pair_of(a, b) : 0;
  };
  const auto add = [&](Faces& faces, u64, u32 voxel, uint3 place) {
    if (squares) faces.throat = max(faces.throat, min(squares[voxel], squares[voxel - stride]));
    ++faces.count, faces.positions[0] += place.x, faces.positions[1] += place.y,
        faces.positions[2] += place.z;
  };
  tally<Faces>(lattice, pair_at, add, [&](u64 pair, const Faces& faces) {
    Contact* const contact = entry_of(pair, table, slots, is_full);
    if (!contact) return;
    const uint3 corner = Tile(lattice).corner;
    const u64 offsets[3] = {corner.x, corner.y, corner.z};
    for (u32 i = 0; i < 3; ++i)
      atomicAdd(&contact->positions[i], faces.positions[i] + faces.count * offsets[i]);
    atomicAdd(&contact->faces[axis], faces.count);
    atomicMax(&contact->throat, faces.throat);
  });
}

KERNEL record_taken(const Contact* table, u32 slots, RankedSet taken) {
  if (warp_is_past(slots)) return;
  taken.record(thread_index(), thread_index() < slots && table[thread_index()].pair);
}

// A key is the pair with no gap between its two labels' bits.
KERNEL key_contacts(const Contact* table, u32 slots, RankedSet taken, u32 label_bits, u64* keys, u32* order) {
  ITEM_OF_THREAD(slot, slots);
  if (!taken.contains(slot)) return;
  keys[taken.rank(slot)] = table[slot].pair >> 32 << label_bits | u32(table[slot].pair);
  order[taken.rank(slot)] = slot;
}

KERNEL gather_contacts(const Contact* table, const u32* order, u32 count, Contact* contacts) {
  ITEM_OF_THREAD(contact, count);
  contacts[contact] = table[order[contact]];
}
