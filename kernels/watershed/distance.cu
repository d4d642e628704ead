// The distance to the background, as a relief.
#include "regions/lattice.cuh"

KERNEL finish_distances(const double* squares, u32 count, float* negated_distances) {
  ITEM_OF_THREAD(voxel, count);
  negated_distances[voxel] = -float(sqrt(squares[voxel]));
}
