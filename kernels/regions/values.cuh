// The volume's values, and integers that keep their order.
#pragma once

#include <cuda/std/type_traits>

#include "common/samples.cuh"

// `Scale` in values.rs.
struct Scale {
  double slope, intercept;

  template <typename T>
  __device__ double operator()(T stored) const {
    return double(stored) * slope + intercept;
  }
};

__device__ inline double value_at(Samples samples, Scale scale, u32 voxel) {
  return scale(samples.visit([&](auto* stored) { return double(stored[voxel]); }));
}

constexpr u64 SIGN_BIT = 1ull << 63;

// Adding zero turns -0 into +0.
__device__ inline u64 ordered_double(double value) {
  const u64 bits = __double_as_longlong(value + 0.0);
  return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

__device__ inline double double_of_ordered(u64 bits) {
  return __longlong_as_double(bits & SIGN_BIT ? bits ^ SIGN_BIT : ~bits);
}

__device__ inline u32 ordered_float(float value) {
  const u32 bits = __float_as_uint(value + 0.0f);
  return bits >> 31 ? ~bits : bits | 1u << 31;
}

__device__ inline float float_of_ordered(u32 bits) {
  return __uint_as_float(bits >> 31 ? bits ^ 1u << 31 : ~bits);
}

// `ordered` in values.rs.
template <typename T>
__device__ u64 ordered(T stored) {
  if constexpr (cuda::std::is_floating_point_v<T>) return ordered_double(stored);
  else return cuda::std::is_signed_v<T> ? u64(i64(stored)) ^ SIGN_BIT : u64(stored);
}

template <typename T>
__device__ bool is_nan(T stored) {
  return stored != stored;
}
