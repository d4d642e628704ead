// Adds each run to its component's sums: in registers, then in the tile's table, then once globally.
#include "common/ranked_set.cuh"
#include "common/reduce.cuh"
#include "lanecc/sums.cuh"
#include "regions/runs.cuh"

using u128 = unsigned __int128;

// Some pixels of one tile, counted from the tile's corner so that 32 bits hold every sum.
struct Piece {
  u32 area, sum_x, sum_y, sum_xx, sum_xy, sum_yy;
  u32 not_left, right, bottom;

  __device__ void add_run(u32 x, u32 y, u32 length) {
    const u32 steps = length * (length - 1) / 2, xs = length * x + steps;
    area += length;
    sum_x += xs;
    sum_y += length * y;
    sum_xx += x * (xs + steps) + steps * (2 * length - 1) / 3;
    sum_xy += xs * y;
    sum_yy += length * y * y;
    not_left = max(not_left, ~x);
    right = x + length - 1;
    bottom = y;
  }

  __device__ void add_to(Piece& total) const {
    atomicAdd(&total.area, area);
    atomicAdd(&total.sum_x, sum_x);
    atomicAdd(&total.sum_y, sum_y);
    atomicAdd(&total.sum_xx, sum_xx);
    atomicAdd(&total.sum_xy, sum_xy);
    atomicAdd(&total.sum_yy, sum_yy);
    atomicMax(&total.not_left, not_left);
    atomicMax(&total.right, right);
    atomicMax(&total.bottom, bottom);
  }

  __device__ Piece summed_over_warp() const {
    return {warp_sum(area),   warp_sum(sum_x),    warp_sum(sum_y), warp_sum(sum_xx), warp_sum(sum_xy),
            warp_sum(sum_yy), warp_max(not_left), warp_max(right), warp_max(bottom)};
  }

  // As a whole component that starts in its leftmost column and last row, as one run does.
  // The tile's corner is at (x, y).
  __device__ Sums placed(u64 x, u64 y) const {
    const u64 xs = sum_x + area * x, ys = sum_y + area * y;
    const u128 xx = sum_xx + u128(x) * (xs + sum_x), yy = sum_yy + u128(y) * (ys + sum_y);
    const u128 xy = sum_xy + u128(x) * ys + y * sum_x;
    return {xs,
            ys,
            {u64(xx), u64(xy), u64(yy)},
            {u32(xx >> 64), u32(xy >> 64), u32(yy >> 64)},
            area,
            ~not_left + u32(x),
            bottom + u32(y),
            not_left - u32(x),
            right + u32(x),
            bottom + u32(y)};
  }
};

// All but the first pixel's place.
__device__ void add_sums(const Sums& part, Sums& total) {
  atomicAdd(&total.area, part.area);
  atomicAdd(&total.sum_x, part.sum_x);
  atomicAdd(&total.sum_y, part.sum_y);
  atomicMax(&total.not_left, part.not_left);
  atomicMax(&total.right, part.right);
  atomicMax(&total.bottom, part.bottom);
#pragma unroll
  for (u32 i = 0; i < 3; ++i) {
    const u64 low = part.second_low[i];
    const u32 high = part.second_high[i] + (atomicAdd(&total.second_low[i], low) + low < low);
    if (high) atomicAdd(&total.second_high[i], high);
  }
}

// The pixels of a word that touch the foreground of the next word or the next row.
__device__ u32 touching_onward(const Runs& runs, Place place) {
  const u32 below = runs.set(place.down());
  return below | below << 1 | below >> 1 | runs.set(place.down().left()) >> 31 |
         (runs.set(place.down().right()) | runs.set(place.right())) << 31;
}

// A component of one run needs no atomics, and dust is mostly those. Each lane brings the first bits of
// those in its word, and the warp takes a word at a time, so that its stores lie side by side.
__device__ void store_lone_runs(const Runs& runs, u32 lone_starts, const RankedSet& roots, u32 left, u32 top,
                                Sums* components) {
  const u32 bit = lane_index();
  for (u32 lanes = __ballot_sync(ALL_LANES, lone_starts); lanes; lanes &= lanes - 1) {
    if (!(__shfl_sync(ALL_LANES, lone_starts, lowest_bit(lanes)) >> bit & 1)) continue;
    const Place place = runs.place_of_thread(threadIdx.x - bit + lowest_bit(lanes));
    const Word word = runs.word(place);
    Piece whole{};
    whole.add_run(bit, 0, lowest_bit(word.ends() >> bit) + 1);
    components[roots.rank(runs.first_run(place) + word.run_at(bit))] =
        whole.placed(left + place.column * 32, top + place.row);
  }
}

constexpr u32 TILE_SLOTS = 512;
constexpr u32 VACANT = ~0u;

// `components` starts as zeros. The mask's first pixel is at (left, top) of the whole image.
KERNEL measure_components(Components found, u32 left, u32 top, Sums* components) {
  const Runs& runs = found.runs;
  const RankedSet& roots = found.roots;
  const u32* parents = found.parents;
  __shared__ struct {
    u32 owners[TILE_SLOTS];
    Piece pieces[TILE_SLOTS];
  } tile;
  for (u32 slot = threadIdx.x; slot < TILE_SLOTS; slot += BLOCK_THREADS) {
    tile.owners[slot] = VACANT;
    tile.pieces[slot] = {};
  }
  __syncthreads();

  const Place corner = runs.tile_corner(), place = runs.place_of_thread(threadIdx.x);
  const u32 corner_x = left + corner.column * 32, corner_y = top + corner.row;
  // A component whose slot is taken goes straight to global memory.
  const auto deposit = [&](const Piece& piece, u32 root) {
    if (piece.area == 0) return;
    const u32 component = roots.rank(root), slot = component % TILE_SLOTS;
    const u32 owner = atomicCAS(&tile.owners[slot], VACANT, component);
    if (owner == VACANT || owner == component) piece.add_to(tile.pieces[slot]);
    else add_sums(piece.placed(corner_x, corner_y), components[component]);
  };

  // The warp's earliest component is likely to be its largest. Atomics on one slot would queue, so the lanes
  // keep their pieces of that one apart, and sum them together.
  const Word word = runs.word(place);
  u32 run = word.set ? runs.first_run(place) : 0, piece_root = word.set ? parents[run] : VACANT;
  const u32 shared_root = warp_min(piece_root);
  Piece piece{}, shared_piece{};
  u32 lone_starts = 0;
  if (word.set) {
    const u32 touching = touching_onward(runs, place);
    word.for_each_run([&](u32 first_bit, u32 length) {
      const u32 root = parents[run];
      const bool is_first = root == run++;
      const u32 x = (place.column - corner.column) * 32 + first_bit, y = place.row - corner.row;
      if (is_first && touching >> first_bit << (32 - length) == 0) {
        lone_starts |= 1u << first_bit;
        return;
      }
      if (root == shared_root) {
        shared_piece.add_run(x, y, length);
      } else {
        if (root != piece_root) deposit(piece, piece_root), piece = {}, piece_root = root;
        piece.add_run(x, y, length);
      }
      if (is_first) {
        components[roots.rank(root)].first_x = corner_x + x;
        components[roots.rank(root)].top = corner_y + y;
      }
    });
    deposit(piece, piece_root);
  }
  shared_piece = shared_piece.summed_over_warp();
  if (lane_index() == 0) deposit(shared_piece, shared_root);
  store_lone_runs(runs, lone_starts, roots, left, top, components);
  __syncthreads();

  for (u32 slot = threadIdx.x; slot < TILE_SLOTS; slot += BLOCK_THREADS) {
    if (tile.owners[slot] != VACANT)
      add_sums(tile.pieces[slot].placed(corner_x, corner_y), components[tile.owners[slot]]);
  }
}
