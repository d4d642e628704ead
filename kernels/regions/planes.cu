// Joins a set's planes, a thread a word.
#include "regions/planes.cuh"

KERNEL connect_planes(Runs runs, u32* parents) {
  ITEM_OF_THREAD(word, runs.rows * runs.columns);
  const u32 own = runs.words[word], height = runs.lattice.height;
  const u32 row = word / runs.columns, column = word % runs.columns, y = row % height;
  if (!own || row < height) return;
  const auto alike = [&](int dx, int dy, int dz) {
    return y + dy < height ? runs.shifted({row + dz * height + dy, column}, dx) : 0;
  };
  join_to_plane_before(runs, row, column * 32, own, alike, parents);
}
