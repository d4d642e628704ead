// The blocks that share one visit. Each breeds every variant, prices some, and tells the others.
//
// They wait for each other, so a launch with teams is a cooperative one, whose blocks all run at once.
#pragma once
#include "common/grid.cuh"

constexpr u32 MAX_POPULATION = 128;

// `Mail` in gpu/kernels.rs: each variant's fitness beside the stamp of its brood, in one word. A block can
// be only one brood ahead of another.
struct Mail {
  u64 letters[2][MAX_POPULATION];
};

struct Team {
  u32 size, rank;
  volatile Mail& mail;

  __device__ bool prices(u32 variant) const { return variant % size == rank; }

  // The variants that this block prices, and the place of one among them.
  __device__ u32 share_of(u32 population) const { return (population - rank + size - 1) / size; }

  __device__ u32 variant_at(u32 place) const { return place * size + rank; }

  __device__ void send(u32 variant, u32 stamp, float fitness) const {
    if (size > 1) mail.letters[stamp % 2][variant] = u64(stamp) << 32 | __float_as_uint(fitness);
  }

  __device__ float receive(u32 variant, u32 stamp) const {
    u64 letter;
    do letter = mail.letters[stamp % 2][variant];
    while (letter >> 32 != stamp);
    return __uint_as_float(u32(letter));
  }
};
