// Voxels and their neighbours. Direction 9 (dz + 1) + 3 (dy + 1) + dx + 1 is one bit of a mask, so
// that the bits are in raster order.
#pragma once

#include "common/stride.cuh"

constexpr u32 DIRECTIONS = 27;
constexpr u32 EARLIER = (1 << 13) - 1;
constexpr u32 TOWARD_LOW_X = 0x1249249, TOWARD_LOW_Y = 0x01c0e07, TOWARD_LOW_Z = 0x00001ff;

// `Lattice` in lattice.rs.
struct Lattice {
  u32 width, height, depth;
  u32 neighbours;

  __device__ u32 count() const { return width * height * depth; }

  __device__ uint3 position(u32 voxel) const {
    const u32 row = voxel / width, z = row / height;
    return {voxel - row * width, row - z * height, z};
  }

  // A picture has no faces in z.
  __device__ bool on_border(uint3 place) const {
    const auto [x, y, z] = place;
    return x == 0 || x == width - 1 || y == 0 || y == height - 1 || (depth > 1 && (z == 0 || z == depth - 1));
  }

  // The directions in which this voxel has a neighbour.
  __device__ u32 directions(u32 voxel) const { return directions(position(voxel)); }

  __device__ u32 directions(uint3 place) const {
    const auto [x, y, z] = place;
    const u32 outside = (x == 0 ? TOWARD_LOW_X : 0) | (x == width - 1 ? TOWARD_LOW_X << 2 : 0) |
                        (y == 0 ? TOWARD_LOW_Y : 0) | (y == height - 1 ? TOWARD_LOW_Y << 6 : 0) |
                        (z == 0 ? TOWARD_LOW_Z : 0) | (z == depth - 1 ? TOWARD_LOW_Z << 18 : 0);
    return neighbours & ~outside;
  }

  __device__ bool are_neighbours(u32 a, u32 b) const {
    const uint3 from = position(a), to = position(b);
    const u32 dx = to.x - from.x + 1, dy = to.y - from.y + 1, dz = to.z - from.z + 1;
    return dx < 3 && dy < 3 && dz < 3 && neighbours >> (9 * dz + 3 * dy + dx) & 1;
  }

  // Signed and wide, so that a step along x folds into a load's address.
  __device__ i64 neighbour(u32 voxel, int direction) const {
    return voxel + ((direction / 9 - 1) * i64(height) + (direction / 3 % 3 - 1)) * width +
           (direction % 3 - 1);
  }

  // Calls `use(load(neighbour), bit)` for these directions. A batch of loads comes before its first use,
  // so that they are in flight together; to spare the registers, wide values go a plane at a time, and
  // tests, which load for themselves, one at a time.
  template <typename Load, typename Use>
  __device__ void gather(u32 voxel, u32 directions, Load load, Use use) const {
    using Value = decltype(load(0));
    constexpr int BATCH = sizeof(Value) == 4 ? DIRECTIONS : sizeof(Value) == 8 ? DIRECTIONS / 3 : 1;
    const auto is_wanted = [&](int direction) {
      return direction != DIRECTIONS / 2 && directions >> direction & 1;
    };
#pragma unroll
    for (int first = 0; first < DIRECTIONS; first += BATCH) {
      Value loaded[BATCH];
#pragma unroll
      for (int i = 0; i < BATCH; ++i)
        loaded[i] = is_wanted(first + i) ? load(neighbour(voxel, first + i)) : Value{};
#pragma unroll
      for (int i = 0; i < BATCH; ++i) {
        if (is_wanted(first + i)) use(loaded[i], 1u << (first + i));
      }
    }
  }

  // Those of the directions in which `test(load(neighbour))` holds.
  template <typename Load, typename Test>
  __device__ u32 select(u32 voxel, u32 directions, Load load, Test test) const {
    u32 selected = 0;
    gather(voxel, directions, load, [&](auto value, u32 bit) { selected |= test(value) ? bit : 0; });
    return selected;
  }
};

// `Axis` in lattice.rs: the lines of a volume in one direction.
struct Axis {
  double spacing;
  u32 length, stride;

  __device__ u32 position(u32 voxel) const { return voxel / stride % length; }
};

// A kernel of which a multiprocessor holds at least this many blocks. One that gathers from its
// neighbours would otherwise take registers for two.
#define KERNEL_WITH_BLOCKS(blocks) extern "C" __global__ __launch_bounds__(BLOCK_THREADS, blocks) void

// Names this thread's item, and ends a thread that has none.
#define ITEM_OF_THREAD(item, count)      \
  if (thread_index() >= (count)) return; \
  const u32 item = thread_index()
