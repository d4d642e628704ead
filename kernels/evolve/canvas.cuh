// Draws the genome. A block takes a stretch of a row with a thread a pixel, and nothing is stored between
// rounds.
#pragma once
#include "evolve/gallery.cuh"
#include "evolve/layer.cuh"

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

// Calls `draw(layer, opacity)` from the bottom up for each living shape, but `absent`, that may touch the
// warp's pixels of the `strip`. The whole block calls this: it lists the shapes and crosses them with the row
// once for all its warps.
template <u32 THREADS, typename Draw>
__device__ void for_each_layer(const Shape* shapes, u32 living, u32 absent, Rect strip, Draw draw) {
  __shared__ Layer layers[THREADS];
  __shared__ u32 warp_counts[2][THREADS / WARP_LANES];
  const i32 column = strip.left + threadIdx.x, warp_left = column - lane_index();

  const auto draw_listed = [&](u32 count) {
    __syncthreads();
    for (u32 place = threadIdx.x / GRID; place < count; place += THREADS / GRID)
      layers[place].fill(shapes[layers[place].depth], strip.top);
    __syncthreads();
    for (u32 base = 0; base < count && warp_left < strip.right; base += WARP_LANES) {
      const Layer* own = layers + base + lane_index();
      const bool touches = base + lane_index() < count && own->last > warp_left * SUBPIXELS &&
                           own->first < (warp_left + i32(WARP_LANES)) * SUBPIXELS;
      for (u32 lanes = __ballot_sync(ALL_LANES, touches); lanes != 0; lanes &= lanes - 1) {
        const Layer& layer = layers[base + lowest_bit(lanes)];
        draw(layer, layer.opacity(shapes, strip.top, column));
      }
    }
    __syncthreads();
  };

  u32 listed = 0;
  for (u32 base = 0, turn = 0; base < living; turn ^= 1) {
    const u32 own = base + threadIdx.x;
    const bool touches = own < living && own != absent && !shapes[own].bounds.within(strip).is_empty();
    const u32 lanes = __ballot_sync(ALL_LANES, touches);
    if (lane_index() == 0) warp_counts[turn][warp_in_block()] = __popc(lanes);
    __syncthreads();
    u32 before = __popc(lanes & bits_below(lane_index())), more = 0;
    for (u32 warp = 0; warp < THREADS / WARP_LANES; ++warp) {
      before += warp < warp_in_block() ? warp_counts[turn][warp] : 0;
      more += warp_counts[turn][warp];
    }
    const bool fits = listed + more <= THREADS;
    if (fits && touches) layers[listed + before].depth = own;
    if (fits) listed += more, base += THREADS;
    if (!fits || base >= living) draw_listed(listed), listed = 0;
  }
}

// The genome without the shape `absent`, seen from `depth`, in this thread's pixel of a strip of one row.
// The whole block calls this, and threads may lie right of the strip.
template <u32 THREADS>
__device__ View view(const Picture& picture, const Shape* shapes, u32 living, u32 depth, u32 absent,
                     Rect strip) {
  const i32 pixel =
      strip.top * picture.scene.frame.right + min(strip.left + i32(threadIdx.x), strip.right - 1);
  const float emphasis = picture.emphases[pixel];
  Pixel below = picture.scene.background, drawn = below, residual = picture.target[pixel];
  float transmittance = emphasis;
  for_each_layer<THREADS>(shapes, living, absent, strip, [&](const Layer& layer, float opacity) {
    blend(drawn, layer.colour, opacity);
    if (layer.depth < depth) below = drawn;
    else transmittance -= opacity * transmittance;
  });

  for (u32 channel = 0; channel < 4; ++channel)
    residual.channels[channel] = emphasis * (residual.channels[channel] - drawn.channels[channel]);
  return {below, transmittance, residual};
}
