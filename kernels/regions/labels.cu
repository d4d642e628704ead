// The labels of the runs, and their image.
#include "common/reduce.cuh"
#include "regions/runs.cuh"

// `Numbering` in gpu/components.rs: how the components that are kept are counted in each frame.
struct Numbering {
  Components components;
  // Its words are null if no component is.
  RankedSet dropped;
  u32 runs, kept;
  u32 frames, frame_words;

  __device__ u32 kept_before(u32 component) const {
    return component - (dropped.words ? dropped.rank(component) : 0);
  }

  // The first run of this frame or a later one; `runs` if there is none.
  __device__ u32 first_run(u32 frame) const {
    return frame < frames ? components.runs.first_runs[frame * frame_words] : runs;
  }

  // No run is joined to an earlier frame, so a frame's first is a root.
  __device__ u32 kept_before_frame(u32 frame) const {
    if (frame == 0) return 0;
    return first_run(frame) < runs ? kept_before(components.roots.rank(first_run(frame))) : kept;
  }

  __device__ u32 frame_of(u32 run) const {
    u32 frame = 0;
    for (u32 end = frames; end - frame > 1;) {
      const u32 middle = (frame + end) / 2;
      (first_run(middle) <= run ? frame : end) = middle;
    }
    return frame;
  }
};

KERNEL label_runs(Numbering numbering, u32* labels) {
  ITEM_OF_THREAD(run, numbering.runs);
  const u32 component = numbering.components.roots.rank(numbering.components.parents[run]);
  if (numbering.dropped.words && numbering.dropped.contains(component)) labels[run] = 0;
  else
    labels[run] = numbering.kept_before(component) - numbering.kept_before_frame(numbering.frame_of(run)) + 1;
}

// The set starts at pixel `first` of each plane of an image whose rows are `pitch` apart. Each lane
// brings a word, and the warp paints one at a time, so that its stores lie side by side.
KERNEL paint(Runs runs, const u32* __restrict__ labels, u32 first, u32 pitch, u32 plane_pitch,
             u32* __restrict__ image) {
  if (warp_is_past(runs.rows * runs.columns)) return;
  const bool has_word = thread_index() < runs.rows * runs.columns;
  const u32 index = has_word ? thread_index() : 0;
  const Place place{index / runs.columns, index % runs.columns};
  const Word own = runs.word(place);
  const u32 first_run = runs.first_run(place), plane = place.row / runs.lattice.height;
  const u32 start = first + plane * plane_pitch + place.row % runs.lattice.height * pitch + place.column * 32;
  const u32 pixels = has_word ? runs.lattice.width - place.column * 32 : 0;

#pragma unroll 8
  for (u32 lane = 0; lane < WARP_LANES; ++lane) {
    const auto of_lane = [&](u32 value) { return __shfl_sync(ALL_LANES, value, lane); };
    const Word word(of_lane(own.set), ~of_lane(own.starts));
    const u32 run = of_lane(first_run) + word.run_at(lane_index()), pixel = of_lane(start) + lane_index();
    if (lane_index() < of_lane(pixels)) image[pixel] = word.set >> lane_index() & 1 ? labels[run] : 0;
  }
}

// `Counts` in labels.rs.
struct Counts {
  u32 components, voxels;
};

// A layer for each frame. `counts` start at zero.
KERNEL count_frames(Numbering numbering, Counts* counts) {
  const u32 frame = blockIdx.y;
  if (thread_index() == 0)
    counts[frame].components = numbering.kept_before_frame(frame + 1) - numbering.kept_before_frame(frame);

  const u32* words = numbering.components.runs.words + frame * numbering.frame_words;
  u32 voxels = 0;
#pragma unroll 4
  for (u64 word = thread_index(); word < numbering.frame_words; word += gridDim.x * BLOCK_THREADS)
    voxels += __popc(words[word]);
  voxels = warp_sum(voxels);
  if (lane_index() == 0 && voxels) atomicAdd(&counts[frame].voxels, voxels);
}
