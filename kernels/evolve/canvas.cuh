// Draws the genome. A warp takes 32 neighbouring pixels of a row, and nothing is stored between rounds.
#pragma once
#include "evolve/gallery.cuh"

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

// What some sides add to the coverage of this lane's pixel. Each lane first crosses the side that it
// brings, if it `has_side`, with one scanline.
__device__ inline i32 coverage_by(Side side, bool has_side, i32 row, i32 column) {
  const i32 scanline = row * GRID + i32(lane_index() % GRID);
  const Edge edge(side);
  const bool crosses = has_side && scanline >= edge.top && scanline < edge.bottom;
  const i32 x = crosses ? edge.crossing(edge.cut_of(scanline)).x : 0;

  i32 covered = 0;
  for (u32 lanes = __ballot_sync(ALL_LANES, crosses); lanes != 0; lanes &= lanes - 1) {
    const i32 left_of_it =
        clamp(__shfl_sync(ALL_LANES, x, lowest_bit(lanes)) - column * SUBPIXELS, 0, SUBPIXELS);
    covered += __shfl_sync(ALL_LANES, edge.sign, lowest_bit(lanes)) * left_of_it;
  }
  return covered;
}

// How much of this lane's pixel the outline covers.
__device__ inline i32 coverage(const Outline& outline, i32 row, i32 column) {
  constexpr u32 SIDES_AT_ONCE = WARP_LANES / GRID;
  static_assert(MAX_CORNERS <= SIDES_AT_ONCE);
  const u32 own = lane_index() / GRID;
  i32 covered = 0;
  if (outline.is_polygon()) {
    covered = coverage_by(outline.side(own < outline.count ? own : 0), own < outline.count, row, column);
  } else {
    const Figure figure = Figure::of(outline);
    for (u32 first = 0; first < figure.rim_count(); first += SIDES_AT_ONCE)
      covered += coverage_by(figure.side(first + own), first + own < figure.rim_count(), row, column);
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
__device__ inline View view(const Picture& picture, const Shape* shapes, u32 living, u32 depth, u32 absent,
                            i32 row, i32 column) {
  const i32 width = picture.scene.frame.right, pixel = row * width + min(column, width - 1);
  const float emphasis = picture.emphases[pixel];
  Pixel below = picture.scene.background, residual = picture.target[pixel];
  for_each_layer(shapes, 0, depth, absent, row, column,
                 [&](float3 colour, float opacity) { blend(below, colour, opacity); });

  Pixel drawn = below;
  float transmittance = emphasis;
  for_each_layer(shapes, depth, living, absent, row, column, [&](float3 colour, float opacity) {
    blend(drawn, colour, opacity);
    transmittance -= opacity * transmittance;
  });

  for (u32 channel = 0; channel < 4; ++channel)
    residual.channels[channel] = emphasis * (residual.channels[channel] - drawn.channels[channel]);
  return {below, transmittance, residual};
}
