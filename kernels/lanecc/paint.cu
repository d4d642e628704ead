// Writes the label image.
#include "common/ranked_set.cuh"
#include "lanecc/runs.cuh"

// A thread a pixel.
KERNEL paint_labels(Runs runs, const u32* parents, RankedSet roots, u32 width, u32* labels) {
  if (thread_index() >= u64(width) * runs.rows) return;
  const u32 pixel = thread_index(), x = pixel % width, bit = x % 32;
  const Place place{pixel / width, x / 32};
  const u32 word = runs.word(place);
  labels[pixel] = word >> bit & 1 ? roots.rank(parents[runs.first_run(place) + run_at(word, bit)]) + 1 : 0;
}
