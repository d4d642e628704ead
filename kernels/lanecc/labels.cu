// The labels of the runs, as a list and as an image.
#include "common/ranked_set.cuh"
#include "lanecc/runs.cuh"

// `Run` in run.rs.
struct alignas(16) Run {
  u32 y, start, end, label;
};

// The words of `kept` are null if every component is.
KERNEL label_runs(const u32* parents, RankedSet roots, RankedSet kept, u32 run_count, u32* labels) {
  const u64 run = thread_index();
  if (run >= run_count) return;
  const u32 component = roots.rank(parents[run]);
  labels[run] = !kept.words ? component + 1 : kept.contains(component) ? kept.rank(component) + 1 : 0;
}

// The mask's first pixel is at (left, top) of the whole image.
KERNEL list_runs(Runs runs, const u32* labels, u32 left, u32 top, Run* list) {
  const Place place = runs.place_of_thread(threadIdx.x);
  const Word word = runs.word(place);
  if (!word.set) return;
  u32 run = runs.first_run(place);
  word.for_each_run([&](u32 first_bit, u32 length) {
    const u32 start = left + place.column * 32 + first_bit;
    list[run] = {top + place.row, start, start + length, labels[run]};
    ++run;
  });
}

// The mask, of this `width`, starts at pixel `first` of an image whose rows are `pitch` apart. Each lane
// brings a word, and the warp paints one at a time, so that its stores lie side by side.
KERNEL paint(Runs runs, const u32* __restrict__ labels, u32 width, u32 first, u32 pitch,
             u32* __restrict__ image) {
  if (warp_is_past(runs.rows * runs.columns)) return;
  const bool has_word = thread_index() < runs.rows * runs.columns;
  const u32 index = has_word ? thread_index() : 0;
  const Place place{index / runs.columns, index % runs.columns};
  const Word own = runs.word(place);
  const u32 first_run = runs.first_run(place), start = first + place.row * pitch + place.column * 32;
  const u32 pixels = has_word ? width - place.column * 32 : 0;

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
