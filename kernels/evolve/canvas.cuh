// Draws the genome. A warp takes 32 neighbouring pixels of a row, and nothing is stored between rounds.
#pragma once
#include "evolve/round.cuh"

// What a shape at some depth has to work with, in one pixel.
struct View {
  Pixel below;
  float transmittance;
  Pixel residual;
};

__device__ inline float dot(Pixel a, Pixel b) {
  return a.channels[0] * b.channels[0] + a.channels[1] * b.channels[1] + a.channels[2] * b.channels[2] +
         a.channels[3] * b.channels[3];
}

__device__ inline void blend(Pixel& pixel, float3 colour, float opacity) {
  const Pixel paint = {{colour.x, colour.y, colour.z, 0.0f}};
  for (u32 channel = 0; channel < 4; ++channel) {
    pixel.channels[channel] += opacity * (paint.channels[channel] - pixel.channels[channel]);
  }
}

// How much of this lane's pixel the outline covers. Each lane first crosses one side with one scanline.
__device__ inline i32 coverage(const Outline& outline, i32 row, i32 column) {
  static_assert(MAX_CORNERS * GRID <= WARP_LANES);
  const u32 corner = lane_index() / GRID;
  const i32 scanline = row * GRID + i32(lane_index() % GRID);
  const Edge edge(outline.side(corner < outline.count ? corner : 0));
  const bool crosses = corner < outline.count && scanline >= edge.top && scanline < edge.bottom;
  const i32 x = crosses ? edge.crossing(edge.cut_of(scanline)).x : 0;

  i32 covered = 0;
  for (u32 lanes = __ballot_sync(ALL_LANES, crosses); lanes != 0; lanes &= lanes - 1) {
    const i32 left_of_it =
        clamp(__shfl_sync(ALL_LANES, x, lowest_bit(lanes)) - column * SUBPIXELS, 0, SUBPIXELS);
    covered += __shfl_sync(ALL_LANES, edge.sign, lowest_bit(lanes)) * left_of_it;
  }
  return clamp(covered, 0, FULL_COVERAGE);
}

// Calls `draw(colour, opacity)` for each of the shapes first..end, but `absent`, that may touch the warp's
// pixels.
template <typename Draw>
__device__ void for_each_layer(const Shape* shapes, u32 first, u32 end, u32 absent, i32 row, i32 column,
                               Draw draw) {
  const i32 left = column - i32(lane_index());
  const Rect strip = {left, row, left + i32(WARP_LANES), row + 1};
  for (; first < end; first += WARP_LANES) {
    const u32 own = first + lane_index();
    const bool touches = own < end && own != absent && !shapes[own].bounds.within(strip).is_empty();
    for (u32 lanes = __ballot_sync(ALL_LANES, touches); lanes != 0; lanes &= lanes - 1) {
      const Shape& shape = shapes[first + lowest_bit(lanes)];
      const Paint paint = shape.paint;
      const i32 covered = coverage(shape.outline, row, column);
      if (covered > 0) draw(paint.colour(), float(covered) * (paint.opacity() / FULL_COVERAGE));
    }
  }
}

// The genome without the shape `absent`, seen from `depth`. Lanes may lie right of the frame.
__device__ inline View view(const Scene& scene, const Shape* shapes, const Pixel* target, u32 depth,
                            u32 absent, i32 row, i32 column) {
  Pixel below = scene.background,
        residual = target[row * scene.frame.right + min(column, scene.frame.right - 1)];
  for_each_layer(shapes, 0, depth, absent, row, column,
                 [&](float3 colour, float opacity) { blend(below, colour, opacity); });

  Pixel picture = below;
  float transmittance = 1.0f;
  for_each_layer(shapes, depth, scene.living, absent, row, column, [&](float3 colour, float opacity) {
    blend(picture, colour, opacity);
    transmittance -= opacity * transmittance;
  });

  for (u32 channel = 0; channel < 4; ++channel) residual.channels[channel] -= picture.channels[channel];
  return {below, transmittance, residual};
}
