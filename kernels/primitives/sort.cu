// One pass of a least-significant-digit radix sort: count each tile's digits, then, after a scan of
// the counts, move each pair to its place.
#include "common/grid.cuh"

constexpr u32 SORT_TILE = 2048;
constexpr u32 DIGIT_BITS = 8;
constexpr u32 DIGITS = 1 << DIGIT_BITS;
constexpr u32 THREAD_ITEMS = SORT_TILE / BLOCK_THREADS;
static_assert(DIGITS == BLOCK_THREADS, "a thread keeps the count of one digit");

// A warp holds consecutive keys, 32 at a time, so that (warp, item, lane) is their order.
__device__ u64 key_index(u32 item) {
  return u64(blockIdx.x) * SORT_TILE + (warp_in_block() * THREAD_ITEMS + item) * WARP_LANES + lane_index();
}

// Digit first and tile second, which is the sorted order.
__device__ u64 count_index(u32 digit) { return u64(digit) * gridDim.x + blockIdx.x; }

// `digit_at(index)` is the digit of the item at that place.
template <typename DigitAt>
__device__ void count_tile(u32 count, DigitAt digit_at, u32* counts) {
  __shared__ u32 tile_counts[DIGITS];
  tile_counts[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll
  for (u32 item = 0; item < THREAD_ITEMS; ++item) {
    if (key_index(item) < count) atomicAdd(&tile_counts[digit_at(key_index(item))], 1);
  }
  __syncthreads();
  counts[count_index(threadIdx.x)] = tile_counts[threadIdx.x];
}

// Calls `move(from, to)` for each of the tile's items.
template <typename DigitAt, typename Move>
__device__ void scatter_tile(u32 count, DigitAt digit_at, const u32* starts, Move move) {
  // First how often each warp has seen a digit, then where its first key of that digit goes.
  __shared__ u32 warp_digits[BLOCK_WARPS][DIGITS];
  for (auto& row : warp_digits) row[threadIdx.x] = 0;
  __syncthreads();

  u32* const seen = warp_digits[warp_in_block()];
  u32 digits[THREAD_ITEMS], ranks[THREAD_ITEMS];
#pragma unroll
  for (u32 item = 0; item < THREAD_ITEMS; ++item) {
    // Places past the end count as the last digit, after all real ones.
    digits[item] = key_index(item) < count ? digit_at(key_index(item)) : DIGITS - 1;
  }
#pragma unroll
  for (u32 item = 0; item < THREAD_ITEMS; ++item) {
    const u32 digit = digits[item], peers = __match_any_sync(ALL_LANES, digit);
    ranks[item] = seen[digit] + __popc(peers & bits_below(lane_index()));
    __syncwarp();
    if (lane_index() == lowest_bit(peers)) seen[digit] += __popc(peers);
    __syncwarp();
  }
  __syncthreads();

  u32 start = starts[count_index(threadIdx.x)];
  for (auto& row : warp_digits) {
    const u32 in_warp = row[threadIdx.x];
    row[threadIdx.x] = start;
    start += in_warp;
  }
  __syncthreads();

#pragma unroll
  for (u32 item = 0; item < THREAD_ITEMS; ++item) {
    if (key_index(item) < count) move(key_index(item), seen[digits[item]] + ranks[item]);
  }
}

KERNEL count_digits(const u64* keys, u32 count, u32 shift, u32* counts) {
  count_tile(count, [&](u32 place) { return u8(keys[place] >> shift); }, counts);
}

KERNEL scatter_by_digit(const u64* keys, const u32* values, u32 count, u32 shift, const u32* starts,
                        u64* sorted_keys, u32* sorted_values) {
  scatter_tile(
      count, [&](u32 place) { return u8(keys[place] >> shift); }, starts,
      [&](u32 from, u32 to) {
        sorted_keys[to] = keys[from];
        sorted_values[to] = values[from];
      });
}

// `Lookup` in sort.rs: one byte of each key in a table.
struct Lookup {
  const u8* table;
  u32 key_bytes, byte;

  __device__ u8 operator()(u32 index) const { return table[u64(index) * key_bytes + byte]; }
};

KERNEL count_looked_up_digits(const u32* indices, u32 count, Lookup digit, u32* counts) {
  count_tile(count, [&](u32 place) { return digit(indices[place]); }, counts);
}

KERNEL scatter_by_looked_up_digit(const u32* indices, u32 count, Lookup digit, const u32* starts,
                                  u32* sorted) {
  scatter_tile(
      count, [&](u32 place) { return digit(indices[place]); }, starts,
      [&](u32 from, u32 to) { sorted[to] = indices[from]; });
}
