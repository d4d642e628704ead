// The radii of a centre: the peaks of a histogram of the edges that point at it.
#include "hough/edge.cuh"
#include "hough/outline.cuh"

constexpr i32 HALO = 2;
constexpr i32 RADIUS_BINS = REACH + HALO + 1;

// Gradients that point inwards, then outwards.
using Histograms = u32[2][RADIUS_BINS];

// The lanes share the square around the centre, in raster order. They load several pixels at a time, since
// the wait for those is most of the work.
__device__ void count_edges(EdgeMap edges, Centre centre, i32 reach, Histograms& counts) {
  constexpr i32 LOADS = 8;
  const i32 side = 2 * reach + 1, rows_on = WARP_LANES / side, columns_on = WARP_LANES % side;
  for (i32 row = lane_index() / side, column = lane_index() % side; row < side;) {
    int2 pixels[LOADS];
    u32 words[LOADS];
#pragma unroll
    for (i32 load = 0; load < LOADS; ++load) {
      pixels[load] = {centre.x - reach + column, centre.y - reach + row};
      words[load] = row < side ? edges.word(pixels[load].x, pixels[load].y) : 0;
      row += rows_on, column += columns_on;
      if (column >= side) row += 1, column -= side;
    }
#pragma unroll
    for (i32 load = 0; load < LOADS; ++load) {
      if (words[load] == 0) continue;
      const Edge edge = Edge::unpack(words[load]);
      const float2 to = edge.seen_from({float(centre.x), float(centre.y)}, pixels[load].x, pixels[load].y);
      const float2 normal = edge.unit_normal();
      const float distance = sqrtf(to.x * to.x + to.y * to.y), outwards = to.x * normal.x + to.y * normal.y;
      const i32 bin = i32(distance + 0.5f);
      if (bin <= reach && fabsf(outwards) > POINTING * distance) atomicAdd(&counts[outwards > 0.f][bin], 1);
    }
  }
}

// The mean radius of the edges around this bin, if it is a peak and they are enough; otherwise 0.
__device__ float peak(const u32* counts, i32 bin) {
  const u32 a = counts[bin - 2], b = counts[bin - 1], c = counts[bin], d = counts[bin + 1],
            e = counts[bin + 2];
  const u32 smoothed = b + 2 * c + d, count = b + c + d;
  const bool is_peak = smoothed > a + 2 * b + c && smoothed >= c + 2 * d + e;
  const bool is_enough = float(count) >= MIN_EDGES_A_RADIUS * float(bin);
  return is_peak && is_enough ? float(bin) + (float(d) - float(b)) / float(count) : 0.f;
}

// A warp has a centre, and in the end a lane has a radius.
KERNEL find_radii(Levels levels, const Band* bands, const OfFrame<Centre>* centres, u64 count,
                  List<OfFrame<Outline>> proposals) {
  __shared__ Histograms histograms[BLOCK_WARPS];
  if (thread_index() / WARP_LANES >= count) return;
  const auto [centre, frame] = centres[thread_index() / WARP_LANES];
  const Band band = bands[centre.band];

  Histograms& counts = histograms[warp_in_block()];
  for (i32 bin = lane_index(); bin < RADIUS_BINS; bin += WARP_LANES) counts[0][bin] = counts[1][bin] = 0;
  __syncwarp();
  count_edges(levels.of_frame(frame)[band.level], centre, band.max_radius + HALO, counts);
  __syncwarp();

  const i32 bin = band.min_radius + lane_index();
  if (bin > band.max_radius) return;
  for (u32 outwards = 0; outwards < 2; ++outwards) {
    const float radius = peak(counts[outwards], bin);
    const Outline outline = {float(centre.x), float(centre.y), radius, {}, outwards ? 1.f : -1.f, band.level};
    if (radius > 0.f) proposals.push({outline, frame});
  }
}
