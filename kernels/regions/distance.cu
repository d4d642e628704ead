// The exact Euclidean distance transform, an axis at a time, after Felzenszwalb and Huttenlocher
// (2012): a line's squared distances are the lower envelope of a parabola on each of its voxels.
#include <math_constants.h>

#include "regions/lattice.cuh"

// The background is where a byte, or else a label, is 0.
KERNEL start_distances(const u8* foreground, u32 is_labels, u32 count, double* squares) {
  ITEM_OF_THREAD(voxel, count);
  const u32 inside = is_labels ? reinterpret_cast<const u32*>(foreground)[voxel] : foreground[voxel];
  squares[voxel] = inside ? CUDART_INF : 0;
}

struct Parabola {
  u32 position;
  double height;

  __device__ double at(u32 other, double spacing) const {
    const double offset = (double(other) - position) * spacing;
    return height + offset * offset;
  }
};

// Whether `middle` is nowhere below both of the others.
__device__ bool is_hidden(Parabola first, Parabola middle, Parabola last, double spacing) {
  const double a = middle.position - first.position, b = last.position - middle.position, c = a + b;
  return c * middle.height - b * first.height - a * last.height >= a * b * c * (spacing * spacing);
}

// A thread a line. `stacks` is scratch of the volume's shape, in which a line keeps its envelope.
KERNEL spread_distances(const double* squares, u32 count, Axis axis, u32* stacks, double* spread) {
  if (thread_index() >= count / axis.length) return;
  const u32 line = thread_index(),
            first = line / axis.stride * axis.stride * axis.length + line % axis.stride;
  const auto slot = [&](u32 position) { return first + position * axis.stride; };
  const auto stacked = [&](u32 index) {
    const u32 position = stacks[slot(index)];
    return Parabola{position, squares[slot(position)]};
  };

  // The envelope's last two parabolas stay in registers.
  u32 size = 0;
  Parabola below{}, top{};
  for (u32 position = 0; position < axis.length; ++position) {
    const Parabola next{position, squares[slot(position)]};
    if (isinf(next.height)) continue;
    while (size >= 2 && is_hidden(below, top, next, axis.spacing)) {
      top = below;
      if (--size >= 2) below = stacked(size - 2);
    }
    stacks[slot(size++)] = position;
    below = top;
    top = next;
  }

  const auto stacked_or_none = [&](u32 index) {
    return index < size ? stacked(index) : Parabola{0, CUDART_INF};
  };
  Parabola lowest = stacked_or_none(0), next = stacked_or_none(1);
  for (u32 position = 0, index = 1; position < axis.length; ++position) {
    while (next.at(position, axis.spacing) < lowest.at(position, axis.spacing)) {
      lowest = next;
      next = stacked_or_none(++index);
    }
    spread[slot(position)] = lowest.at(position, axis.spacing);
  }
}

// A block takes a square of 32 by 32, so that its loads and its stores both lie side by side.
KERNEL transpose(const double* from, u32 rows, u32 columns, double* to) {
  __shared__ double square[WARP_LANES][WARP_LANES + 1];
  const u32 across = ceil_div(columns, WARP_LANES), lane = lane_index();
  const u32 top = blockIdx.x / across * WARP_LANES, left = blockIdx.x % across * WARP_LANES;
  for (u32 line = warp_in_block(); line < WARP_LANES; line += BLOCK_WARPS) {
    if (top + line < rows && left + lane < columns)
      square[line][lane] = from[(top + line) * columns + left + lane];
  }
  __syncthreads();
  for (u32 line = warp_in_block(); line < WARP_LANES; line += BLOCK_WARPS) {
    if (left + line < columns && top + lane < rows)
      to[(left + line) * rows + top + lane] = square[lane][line];
  }
}
