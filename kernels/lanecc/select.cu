// Packs the foreground into bits, and counts each word's runs.
#include "common/samples.cuh"
#include "regions/runs.cuh"

// `Rule` in foreground.rs, and `RuleRef` in gpu/kernels.rs.
struct Rule {
  const double3* excluded;
  u64 excluded_count;
  double least;

  template <typename T>
  __device__ bool accepts(const T* pixel, u32 channels) const {
    const double r = pixel[0], g = channels < 3 ? r : pixel[1], b = channels < 3 ? r : pixel[2];
    const double alpha = channels % 2 ? 1 : pixel[channels - 1];
    bool accepted = (r >= least || g >= least || b >= least) && r == r && g == g && b == b && fabs(alpha) > 0;
#pragma unroll 1
    for (u32 index = 0; index < excluded_count; ++index)
      accepted &= r != excluded[index].x || g != excluded[index].y || b != excluded[index].z;
    return accepted;
  }
};

// A warp reads 32 words' pixels, a word at a time so that the loads coalesce, and each lane keeps one.
KERNEL select_foreground(Samples mask, Rule rule, u32 width, u32 height, u32 channels, Packing packing) {
  const u32 columns = ceil_div(width, 32u), word_count = columns * height;
  const u64 first_word = thread_index() - lane_index();
  if (first_word >= word_count) return;

  const u32 own_word = mask.visit([&](auto* samples) {
    u32 row = u32(first_word) / columns, column = u32(first_word) % columns, kept = 0;
#pragma unroll 2
    for (u32 lane = 0; lane < WARP_LANES; ++lane) {
      const u32 x = column * 32 + lane_index();
      const bool set =
          row < height && x < width && rule.accepts(samples + u64(row * width + x) * channels, channels);
      const u32 word = __ballot_sync(ALL_LANES, set);
      if (lane == lane_index()) kept = word;
      if (++column == columns) column = 0, row += row < height;
    }
    return kept;
  });
  if (thread_index() < word_count) packing.store(thread_index(), own_word);
}

// The usual mask: a byte a pixel, whole words in each row, and a foreground from `low` to `low + span`.
// A thread a word.
KERNEL select_bytes(Samples mask, u32 word_count, u32 low, u32 span, Packing packing) {
  constexpr u32 EACH_BYTE = 0x01010101;
  // Moves the low bit of each byte into the top four bits.
  constexpr u32 GATHER = 0x10204080;
  if (thread_index() >= word_count) return;

  const uint4* pixels = static_cast<const uint4*>(mask.data) + 2 * thread_index();
  const uint4 first = pixels[0], second = pixels[1];
  const u32 fours[8] = {second.w, second.z, second.y, second.x, first.w, first.z, first.y, first.x};
  u32 set = 0;
  for (const u32 four : fours)
    set = set << 4 | __vsetleu4(__vsub4(four, low * EACH_BYTE), span * EACH_BYTE) * GATHER >> 28;
  packing.store(thread_index(), set);
}
