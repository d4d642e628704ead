// The radii of a centre: the peaks of a histogram of the edges that point at it.
// `cpu/radii.rs` explains the constants.
#include "hough/edge.cuh"
#include "hough/outline.cuh"

constexpr i32 HALO = 2;
constexpr i32 RADIUS_BINS = REACH + HALO + 1;
constexpr float POINTING = 0.924f;
constexpr u32 MIN_EDGES = 9;
constexpr float MIN_EDGES_A_RADIUS = 1.4f;

// Gradients that point inwards, then outwards.
using Histograms = u32[2][RADIUS_BINS];

// The lanes share the square around the centre, in raster order.
__device__ void count_edges(EdgeMap edges, Centre centre, i32 reach, Histograms& counts) {
  const i32 side = 2 * reach + 1, rows_on = WARP_LANES / side, columns_on = WARP_LANES % side;
  for (i32 row = lane_index() / side, column = lane_index() % side; row < side;) {
    const i32 x = centre.x - reach + column, y = centre.y - reach + row;
    const Edge edge = edges.get(x, y);
    if (edge.strength > 0) {
      const float2 to = edge.seen_from({float(centre.x), float(centre.y)}, x, y), normal = edge.unit_normal();
      const float distance = sqrtf(to.x * to.x + to.y * to.y), outwards = to.x * normal.x + to.y * normal.y;
      const i32 bin = i32(distance + 0.5f);
      if (bin <= reach && fabsf(outwards) > POINTING * distance) atomicAdd(&counts[outwards > 0.f][bin], 1);
    }
    row += rows_on, column += columns_on;
    if (column >= side) row += 1, column -= side;
  }
}

// The mean radius of the edges around this bin, if it is a peak and they are enough; otherwise 0.
__device__ float peak(const u32* counts, i32 bin) {
  const u32 a = counts[bin - 2], b = counts[bin - 1], c = counts[bin], d = counts[bin + 1],
            e = counts[bin + 2];
  const u32 smoothed = b + 2 * c + d, count = b + c + d;
  const bool is_peak = smoothed > a + 2 * b + c && smoothed >= c + 2 * d + e;
  const bool is_enough = count >= MIN_EDGES && float(count) >= MIN_EDGES_A_RADIUS * float(bin);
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
