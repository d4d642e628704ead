// The labels of the runs, and their image.
#include "regions/runs.cuh"

// The words of `dropped` are null if no component is.
KERNEL label_runs(Components components, RankedSet dropped, u32 run_count, u32* labels) {
  ITEM_OF_THREAD(run, run_count);
  const u32 component = components.roots.rank(components.parents[run]);
  if (!dropped.words) labels[run] = component + 1;
  else labels[run] = dropped.contains(component) ? 0 : component + 1 - dropped.rank(component);
}

// The set starts at pixel `first` of an image whose rows are `pitch` apart. Each lane
// brings a word, and the warp paints one at a time, so that its stores lie side by side.
KERNEL paint(Runs runs, const u32* __restrict__ labels, u32 first, u32 pitch, u32* __restrict__ image) {
  if (warp_is_past(runs.rows * runs.columns)) return;
  const bool has_word = thread_index() < runs.rows * runs.columns;
  const u32 index = has_word ? thread_index() : 0;
  const Place place{index / runs.columns, index % runs.columns};
  const Word own = runs.word(place);
  const u32 first_run = runs.first_run(place), start = first + place.row * pitch + place.column * 32;
  const u32 pixels = has_word ? runs.lattice.width - place.column * 32 : 0;

#pragma unroll 8
  for (u32 lane = 0; lane < WARP_LANES; ++lane) {
    const auto of_lane = [&](u32 value) { return __shfl_sync(ALL_LANES, value, lane); };
    const Word word(of_lane(own.set), ~of_lane(own.starts));
    const u32 run = of_lane(first_run) + word.run_at(lane_index()), pixel = of_lane(start) + lane_index();
    if (lane_index() < of_lane(pixels)) image[pixel] = word.set >> lane_index() & 1 ? labels[run] : 0;
  }
}

// `pixels` starts at zero.
KERNEL count_pixels(const u32* words, u32 word_count, u32* pixels) {
  u32 count = 0;
#pragma unroll 4
  for (u64 word = thread_index(); word < word_count; word += gridDim.x * BLOCK_THREADS)
    count += __popc(words[word]);
  for (u32 half = WARP_LANES / 2; half > 0; half /= 2) count += __shfl_xor_sync(ALL_LANES, count, half);
  if (lane_index() == 0 && count) atomicAdd(pixels, count);
}
