// Numbers given labels without gaps: a label's number is its rank among those that occur.
#include "common/ranked_set.cuh"
#include "common/samples.cuh"
#include "common/stride.cuh"

// `Findings` in gpu/kernels.rs. Both start as zeros.
struct Findings {
  u32 greatest;
  // The first voxel whose sample is no label, inverted.
  u32 not_first_invalid;
};

KERNEL read_labels(Samples samples, u32 count, u32* labels, Findings* all) {
  Findings own{};
  samples.visit([&](auto* stored) {
    for_each_item(count, from(stored), [&](u32 voxel, auto sample) {
      const u32 label = labels[voxel] = __double2uint_rz(sample);
      own.greatest = max(own.greatest, label);
      if (double(label) != double(sample)) own.not_first_invalid = max(own.not_first_invalid, ~voxel);
    });
  });
  if (own.greatest > __ldcg(&all->greatest)) atomicMax(&all->greatest, own.greatest);
  if (own.not_first_invalid) atomicMax(&all->not_first_invalid, own.not_first_invalid);
}

// The set starts empty. Label 0 counts as present, and so stays 0.
KERNEL insert_labels(const u32* labels, u32 count, RankedSet present) {
  if (thread_index() == 0) present.insert(0);
  for_each_item(count, from(labels), [&](u32, u32 label) {
    if (label) present.insert(label);
  });
}

// All threads that write one name write the same.
KERNEL number_labels(RankedSet present, u32 count, u32* labels, u32* names) {
  for_each_item(count, from(labels), [&](u32 voxel, u32 label) {
    if (label) names[labels[voxel] = present.rank(label)] = label;
  });
}
