// Joins the runs of each plane to those of the plane before.
#pragma once

#include "common/union_find.cuh"
#include "regions/runs.cuh"

// The directions toward the plane before are the first of a lattice's.
constexpr int PLANE_DIRECTIONS = 9;

// `own` are some members of a row, the first bit at `x`. `alike(dx, dy, dz)` are those of them whose
// neighbour that way exists and may join them. A link is left out where the planes' own joins and a
// nearer link imply it.
template <typename Alike>
__device__ void join_to_plane_before(const Runs& runs, u32 row, u32 x, u32 own, Alike alike, u32* parents) {
  const u32 straight = own & alike(0, 0, -1), open = own & ~straight;
  const u32 beside = alike(-1, 0, -1) | alike(1, 0, -1);
  u32 links[PLANE_DIRECTIONS];
#pragma unroll
  for (int direction = 0; direction < PLANE_DIRECTIONS; ++direction) {
    const int dx = direction % 3 - 1, dy = direction / 3 - 1;
    const u32 implied = alike(dx, dy, 0) | (!dy ? 0 : !dx ? beside : alike(dx, 0, -1) | alike(0, dy, -1));
    links[direction] = runs.lattice.neighbours >> direction & 1 ? open & alike(dx, dy, -1) & ~implied : 0;
  }
  links[PLANE_DIRECTIONS / 2] =
      straight & ~(alike(-1, 0, 0) & alike(-1, 0, -1)) & ~(alike(0, -1, 0) & alike(0, -1, -1));

  // One loop for all directions keeps a warp's lanes together.
  while (true) {
    u32 taken = 0, toward = 0;
#pragma unroll
    for (int direction = 0; direction < PLANE_DIRECTIONS; ++direction) {
      if (taken) continue;
      taken = links[direction] & -links[direction], toward = direction;
      links[direction] ^= taken;
    }
    if (!taken) return;
    const u32 from = x + lowest_bit(taken), before = row - runs.lattice.height;
    unite_if_apart(parents, runs.run_of(row, from),
                   runs.run_of(before + toward / 3 - 1, from + toward % 3 - 1));
  }
}
