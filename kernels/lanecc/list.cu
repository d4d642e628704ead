// The runs with their labels.
#include "regions/runs.cuh"

// `Run` in run.rs.
struct alignas(16) Run {
  u32 y, start, end, label;
};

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
