// Integer names, and where a thread stands in its launch.
#pragma once

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;
using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long long;

// The block size of `Grid::covering`.
constexpr u32 BLOCK_THREADS = 256;
constexpr u32 WARP_LANES = 32;
constexpr u32 BLOCK_WARPS = BLOCK_THREADS / WARP_LANES;
constexpr u32 ALL_LANES = 0xffffffff;

// A kernel that runs in blocks of BLOCK_THREADS.
#define KERNEL extern "C" __global__ __launch_bounds__(BLOCK_THREADS) void

// 64 bits wide, since the last block of 2^32 - 1 items runs past them.
__device__ inline u64 thread_index() { return u64(blockIdx.x) * blockDim.x + threadIdx.x; }

__device__ inline u32 lane_index() { return threadIdx.x % WARP_LANES; }

__device__ inline u32 warp_in_block() { return threadIdx.x / WARP_LANES; }

// The mask of the bits below `bit`, which is under 32.
__device__ inline u32 bits_below(u32 bit) { return (1u << bit) - 1; }

// The position of the lowest set bit of a word that has one.
__device__ inline u32 lowest_bit(u32 word) { return __ffs(word) - 1; }

template <typename T>
__device__ inline T ceil_div(T count, T size) {
  return count / size + (count % size != 0);
}
