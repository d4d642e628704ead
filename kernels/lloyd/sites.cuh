// The sites, in a tree, as in cpu/sites.rs.
#pragma once

#include "lloyd/enclosure.cuh"
#include "lloyd/tree.cuh"

struct alignas(16) Site {
  Vec position;
  double weight;
};

// `SitesRef` in gpu/kernels.rs. A site's place on the curve is its rank, which names its walls.
struct Sites {
  Tree<Site> tree;
  // Each rank's place in the input.
  const u32* indices;
  double heaviest;
  // The greatest weight under each of the tree's boxes.
  const double* heaviest_in;
  // The most that a cell's radius counts for in its walls' slack.
  double slack_size;
  Enclosure enclosure;
  u32 is_weighted, is_periodic;

  __device__ double heaviest_under(const Bounds& node) const { return heaviest_in[&node - tree.boxes]; }
};
