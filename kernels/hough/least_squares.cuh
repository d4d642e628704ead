// The normal equations of an outline's five parameters, summed by a warp.
#pragma once

#include "common/grid.cuh"

// Gives every lane the sums of all. `LaneSums` on the CPU rounds in the same order.
template <u32 N>
__device__ void sum_lanes(float (&sums)[N]) {
#pragma unroll
  for (u32 half = WARP_LANES / 2; half > 0; half /= 2) {
#pragma unroll
    for (float& sum : sums) sum += __shfl_xor_sync(ALL_LANES, sum, half);
  }
}

constexpr i32 UNKNOWNS = 5;

struct NormalEquations {
  // The lower triangle by rows, then the right-hand side.
  float terms[20] = {};

  __device__ float& at(i32 row, i32 column) { return terms[row * (row + 1) / 2 + column]; }

  // The sum of the weights, as the radius's basis function is 1.
  __device__ float weight() { return at(2, 2); }

  __device__ void add(const float (&basis)[UNKNOWNS], float value, float weight) {
#pragma unroll
    for (i32 row = 0; row < UNKNOWNS; ++row) {
      const float weighted = weight * basis[row];
#pragma unroll
      for (i32 column = 0; column <= row; ++column) at(row, column) += weighted * basis[column];
      at(UNKNOWNS, row) += weighted * value;
    }
  }

  // The best step, when a spring of this stiffness pulls the last two unknowns from `stretch` to 0.
  // It is not finite if the equations are singular, and they are spent afterwards.
  __device__ void solve(const float (&stretch)[2], float stiffness, float (&step)[UNKNOWNS]) {
    const float spring = stiffness * weight();
#pragma unroll
    for (i32 unknown = 3; unknown < UNKNOWNS; ++unknown) {
      at(unknown, unknown) += spring;
      at(UNKNOWNS, unknown) -= spring * stretch[unknown - 3];
    }
    // Symmetric elimination, with the right-hand side as a last row.
    float inverses[UNKNOWNS];
#pragma unroll
    for (i32 pivot = 0; pivot < UNKNOWNS; ++pivot) {
      inverses[pivot] = 1.f / at(pivot, pivot);
#pragma unroll
      for (i32 row = pivot + 1; row <= UNKNOWNS; ++row) {
        const float factor = at(row, pivot) * inverses[pivot];
#pragma unroll
        for (i32 column = pivot + 1; column < UNKNOWNS; ++column) {
          if (column <= row) at(row, column) -= factor * at(column, pivot);
        }
      }
    }
#pragma unroll
    for (i32 pivot = UNKNOWNS - 1; pivot >= 0; --pivot) {
      float rest = at(UNKNOWNS, pivot);
#pragma unroll
      for (i32 row = pivot + 1; row < UNKNOWNS; ++row) rest -= at(row, pivot) * step[row];
      step[pivot] = rest * inverses[pivot];
    }
  }
};
