// Packs the foreground into bits, and counts each word's runs.
#include "common/samples.cuh"
#include "lanecc/runs.cuh"

// NaN is neither above nor below zero.
template <typename T>
__device__ bool is_set(T sample) {
  return sample != T(0) && sample == sample;
}

template <typename T>
__device__ bool is_foreground(const T* pixel, u32 channels) {
  const bool has_alpha = channels % 2 == 0;
  const bool coloured = is_set(pixel[0]) || (channels >= 3 && (is_set(pixel[1]) || is_set(pixel[2])));
  return coloured && (!has_alpha || is_set(pixel[channels - 1]));
}

// A warp reads 32 words' pixels, a word at a time so that the loads coalesce, and each lane keeps one.
KERNEL select_foreground(Samples mask, u32 width, u32 height, u32 channels, u32* words, u32* run_counts) {
  const u32 columns = ceil_div(width, 32u), word_count = columns * height;
  const u64 first_word = thread_index() - lane_index();
  if (first_word >= word_count) return;

  const u32 own_word = mask.visit([&](auto* samples) {
    u32 row = u32(first_word) / columns, column = u32(first_word) % columns, kept = 0;
#pragma unroll 8
    for (u32 lane = 0; lane < WARP_LANES; ++lane) {
      const u32 x = column * 32 + lane_index();
      const bool set =
          row < height && x < width && is_foreground(samples + u64(row * width + x) * channels, channels);
      const u32 word = __ballot_sync(ALL_LANES, set);
      if (lane == lane_index()) kept = word;
      if (++column == columns) column = 0, row += row < height;
    }
    return kept;
  });

  if (thread_index() >= word_count) return;
  words[thread_index()] = own_word;
  run_counts[thread_index()] = run_count(own_word);
}
