// The gradient of a level, by a 5x5 Sobel filter.
#pragma once

#include "hough/pyramid.cuh"

// The derivative filter, with a gain of 8.
__device__ inline float slope(const float (&taps)[5]) {
  return (taps[4] - taps[0]) + 2.f * (taps[3] - taps[1]);
}

// The gradients of all channels at one pixel.
struct Gradient {
  float power;
  // The structure tensor.
  float xx, xy, yy;
  // The gradient of the brightness, in which the second channel counts twice.
  float2 uphill;

  __device__ static Gradient at(const Planes& planes, i32 x, i32 y) {
    Gradient sum = {};
#pragma unroll 1
    for (u32 channel = 0; channel < planes.channels; ++channel) {
      float smoothed[5], sloped[5];
      planes.columns_around(channel, x, y, [&](i32 tap, auto& column) {
        smoothed[tap] = smooth(column);
        sloped[tap] = slope(column);
      });
      const float dx = slope(smoothed), dy = smooth(sloped), weight = channel == 1 ? 2.f : 1.f;
      sum.power += dx * dx + dy * dy;
      sum.xx += dx * dx;
      sum.xy += dx * dy;
      sum.yy += dy * dy;
      sum.uphill = {sum.uphill.x + weight * dx, sum.uphill.y + weight * dy};
    }
    return sum;
  }

  // The direction in which the colour changes fastest (Di Zenzo, 1986), towards the brighter side.
  __device__ float2 normal() const {
    const float half_difference = 0.5f * (xx - yy) / (xx + yy), mixed = xy / (xx + yy);
    const float major = fabsf(half_difference) + sqrtf(half_difference * half_difference + mixed * mixed);
    const float x = half_difference >= 0.f ? major : mixed, y = half_difference >= 0.f ? mixed : major;
    const float length = sqrtf(x * x + y * y) * (x * uphill.x + y * uphill.y < 0.f ? -1.f : 1.f);
    return {x / length, y / length};
  }
};
