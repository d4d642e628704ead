// The exact Euclidean distance transform, an axis at a time, after Felzenszwalb and Huttenlocher
// (2012): a line's squared distances are the lower envelope of a parabola on each of its voxels.
#include <math_constants.h>

#include "regions/lattice.cuh"

// This thread's line along an axis. Those of a warp lie side by side, unless the axis is x.
struct Line {
  u32 first, stride;

  __device__ explicit Line(Axis axis)
      : first(u32(thread_index()) / axis.stride * axis.stride * axis.length +
              u32(thread_index()) % axis.stride),
        stride(axis.stride) {}

  __device__ u32 operator[](u32 position) const { return first + position * stride; }
};

// The first axis needs only the steps to the background, there and back. It is where a byte, or else a label,
// is 0. `behind` is scratch of the volume's shape.
KERNEL start_distances(const u8* __restrict__ foreground, u32 is_labels, u32 count, Axis axis,
                       u32* __restrict__ behind, double* __restrict__ squares) {
  constexpr u32 NONE = ~0u;
  if (thread_index() >= count / axis.length) return;
  const Line line(axis);
  const auto* labels = reinterpret_cast<const u32*>(foreground);
  u32 steps = NONE;
#pragma unroll 8
  for (u32 position = 0; position < axis.length; ++position) {
    const bool is_inside = is_labels ? labels[line[position]] : foreground[line[position]];
    behind[line[position]] = steps = is_inside ? steps + (steps != NONE) : 0;
  }
#pragma unroll 8
  for (u32 position = axis.length; position-- > 0;) {
    steps = min(steps + (steps != NONE), behind[line[position]]);
    const double offset = steps * axis.spacing;
    squares[line[position]] = steps == NONE ? CUDART_INF : offset * offset;
  }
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

// A thread a line. `stacks` is scratch of the volume's shape, in which a line keeps its envelope. Nothing
// hides a parabola on the background, so the stack goes on from that one's own position. The stacks of a
// warp's lines then stay side by side.
KERNEL spread_distances(const double* __restrict__ squares, u32 count, Axis axis, u32* __restrict__ stacks,
                        double* __restrict__ spread) {
  if (thread_index() >= count / axis.length) return;
  const Line line(axis);
  const auto stacked = [&](u32 index) {
    const u32 position = stacks[line[index]];
    return Parabola{position, squares[line[position]]};
  };

  // The envelope's last two parabolas stay in registers.
  u32 size = 0;
  Parabola below{}, top{};
  const auto may_be_hidden = [&] { return size >= 2 && top.height > 0; };
  double height = squares[line[0]];
  for (u32 position = 0; position < axis.length; ++position) {
    const Parabola next{position, height};
    height = squares[line[min(position + 1, axis.length - 1)]];
    if (isinf(next.height)) continue;
    while (may_be_hidden() && is_hidden(below, top, next, axis.spacing)) {
      top = below, --size;
      if (may_be_hidden()) below = stacked(size - 2);
    }
    stacks[line[size]] = position;
    if (next.height == 0 && size < position) stacks[line[size = position]] = position;
    below = top, top = next, ++size;
  }

  u32 index = 0;
  const auto take = [&] {
    const Parabola taken = index < size ? stacked(index) : Parabola{0, CUDART_INF};
    index = (taken.height == 0 ? taken.position : index) + 1;
    return taken;
  };
  Parabola lowest = take(), next = take();
  for (u32 position = 0; position < axis.length; ++position) {
    while (next.at(position, axis.spacing) < lowest.at(position, axis.spacing)) lowest = next, next = take();
    spread[line[position]] = lowest.at(position, axis.spacing);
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
